package nav

// A ranked is a node in the open list, which is a binary heap. container/heap would allocate for each.
type ranked struct {
	estimate float32
	node     int32
}

func (s *Search) push(r ranked) {
	s.open = append(s.open, r)
	i := len(s.open) - 1
	for ; i > 0 && r.estimate < s.open[(i-1)/2].estimate; i = (i - 1) / 2 {
		s.open[i] = s.open[(i-1)/2]
	}
	s.open[i] = r
}

func (s *Search) pop() int32 {
	top, last := s.open[0], s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	for i := 0; i < len(s.open); {
		child := 2*i + 1
		if child+1 < len(s.open) && s.open[child+1].estimate < s.open[child].estimate {
			child++
		}
		if child >= len(s.open) || last.estimate <= s.open[child].estimate {
			s.open[i] = last
			break
		}
		s.open[i], i = s.open[child], child
	}
	return top.node
}
