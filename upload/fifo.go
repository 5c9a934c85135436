package upload

// A fifo is a queue that allocates only when it outgrows its largest size so far.
type fifo[T any] struct {
	items      []T
	first, len int
}

func newFIFO[T any](capacity int) fifo[T] { return fifo[T]{items: make([]T, capacity)} }

func (f *fifo[T]) at(i int) *T { return &f.items[(f.first+i)%len(f.items)] }

func (f *fifo[T]) push(item T) {
	if f.len == len(f.items) {
		grown := make([]T, 2*f.len+1)
		for i := range f.len {
			grown[i] = *f.at(i)
		}
		f.items, f.first = grown, 0
	}
	*f.at(f.len) = item
	f.len++
}

func (f *fifo[T]) pop() T {
	var zero T
	item := *f.at(0)
	*f.at(0) = zero
	f.first, f.len = (f.first+1)%len(f.items), f.len-1
	return item
}
