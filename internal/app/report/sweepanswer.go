package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// cardSizes are the cards that a sweep speaks of, in GiB.
var cardSizes = [...]int{4, 8, 24}

// cardBudget is what a program can count on having of a card: the system and the desktop take the rest.
func cardBudget(gib int) int64 { return int64(gib) << 30 / 8 * 7 }

// closeTo reports whether two budgets are so near that another between them would change no choice.
func closeTo(smaller, larger int64) bool { return larger-smaller <= max(4*mebibyte, larger/12) }

// Add puts a point in its place. It replaces one with the same budget.
func (p *SweepPage) Add(point SweepPoint) {
	point.judge(&p.Reference)
	i, found := slices.BinarySearchFunc(p.Sweep, point.VRAM, func(q SweepPoint, vram int64) int { return cmp.Compare(q.VRAM, vram) })
	if found {
		p.Sweep = slices.Delete(p.Sweep, i, i+1)
	}
	p.Sweep = slices.Insert(p.Sweep, i, point)
	p.tried = append(p.tried, point.VRAM)
	if point.CutFrom != nil {
		p.tried = append(p.tried, *point.CutFrom)
	}
	p.recommend()
}

// recommend marks the budget to use. One that only just serves a few views leaves objects coarse in the next that has a little more in it,
// and that costs 20 dB at once. So it adds an eighth, unless the budgets below were too far apart to have found that edge.
func (p *SweepPage) recommend() {
	s, enough := p.Sweep, p.Sweep.Enough()
	for i := range s {
		s[i].Recommended = 0
	}
	if enough == len(s) {
		return
	}
	point := &s[enough]
	point.Recommended = point.VRAM
	if point.VRAM == p.Least || enough > 0 && closeTo(s[enough-1].VRAM, point.VRAM) {
		point.Recommended = (point.VRAM*9/8 + mebibyte - 1) / mebibyte * mebibyte
	}
}

// points returns the budgets that were measured, and the reference after them.
func (p *SweepPage) points() Sweep {
	if n := len(p.Sweep); p.Reference.PSNRdB == nil || n > 0 && p.Sweep[n-1].VRAM >= p.Reference.VRAM {
		return p.Sweep
	}
	reference := p.Reference
	reference.judge(&reference)
	return append(slices.Clip(p.Sweep), reference)
}

// referenceHadSpare reports whether the reference left most of its budget empty, so that a larger one would have changed nothing.
func (p *SweepPage) referenceHadSpare() bool {
	return orNaN(p.Reference.OccupiedPeak) <= float64(p.Reference.VRAM)/3
}

// matchesReference reports whether the reference gains nothing over a budget.
func (p *SweepPage) matchesReference(point *SweepPoint) bool {
	return point.Enough && gains(point, &p.Reference) == ""
}

// NextBudget returns the budget that a search should measure next, or 0 when it is over. The search begins at the least budget,
// and climbs until more gains nothing. It then narrows the step at which a budget becomes enough.
func (p *SweepPage) NextBudget() int64 {
	fresh := func(budget int64) bool { return budget <= p.Reference.VRAM && !slices.Contains(p.tried, budget) }
	if len(p.Sweep) == 0 {
		return p.Least
	}
	top := &p.Sweep[len(p.Sweep)-1]
	if !p.matchesReference(top) {
		// What the reference held is the scale on which the world's needs lie. Once the picture is good, larger steps will do.
		more := max(2*(top.VRAM-p.Least), (*p.Reference.OccupiedPeak-p.Least)/4, 8*mebibyte)
		if top.Enough {
			more *= 2
		}
		if budget := min((p.Least+more)/mebibyte*mebibyte, p.Reference.VRAM); fresh(budget) {
			return budget
		}
	}
	if i := p.Sweep.Enough(); i > 0 && i < len(p.Sweep) && !closeTo(p.Sweep[i-1].VRAM, p.Sweep[i].VRAM) {
		if budget := (p.Sweep[i-1].VRAM + p.Sweep[i].VRAM) / 2 / mebibyte * mebibyte; fresh(budget) {
			return budget
		}
	}
	for _, gib := range cardSizes {
		if budget := cardBudget(gib); budget < top.VRAM && budget >= p.Least && fresh(budget) {
			return budget
		}
	}
	return 0
}

// Answer says in one sentence how much VRAM the world needs, and what larger cards gain.
func (p *SweepPage) Answer() string {
	need, cards := p.answer()
	if cards != "" {
		need += "; " + cards
	}
	return need + "."
}

func (p *SweepPage) answer() (need, cards string) {
	s, at := p.Sweep, "At "+p.Settings.Size+" this world needs "
	i := s.Enough()
	goal := fmt.Sprintf("%d dB at its worst view", goodPSNR)
	if i > 0 && orNaN(s[i-1].WorstPSNRdB) >= goodPSNR {
		goal += " and room for the objects in it"
	}
	switch {
	case !slices.ContainsFunc(s, func(q SweepPoint) bool { return q.PSNRdB != nil }):
		return "No budget was measured", ""
	case s.Failed() > 0:
		return "Part of the world could not be read, so these figures do not hold", ""
	case p.DeviceFull && len(p.Reference.Short) > 0 && !p.referenceHadSpare():
		return fmt.Sprintf("%smore than the %s of VRAM that this device allows for its full picture, so no budget can be recommended from here",
			at, size(p.Reference.VRAM)), ""
	case i == len(s):
		base := &s[i-1]
		return fmt.Sprintf("%smore than %s of VRAM for %s", at, size(base.VRAM), goal), p.cards(base)
	case s[i].Recommended == s[i].VRAM:
		return fmt.Sprintf("%sat most %s of VRAM for %s", at, size(s[i].VRAM), goal), p.cards(&s[i])
	}
	return fmt.Sprintf("%s%s of VRAM: %s for %s, and a margin for other views", at, size(s[i].Recommended), size(s[i].VRAM), goal), p.cards(&s[i])
}

// cards says what each card gains over a budget. Those of which the same holds are named together.
func (p *SweepPage) cards(base *SweepPoint) string {
	var clauses, names []string
	for i, gib := range cardSizes {
		names = append(names, strconv.Itoa(gib))
		if text := p.card(gib, base); i+1 == len(cardSizes) || text != p.card(cardSizes[i+1], base) {
			article := "a "
			if names[0] == "8" {
				article = "an "
			}
			clauses, names = append(clauses, article+list(names, "or")+" GB card "+text), nil
		}
	}
	return strings.Join(clauses, "; ")
}

// card goes by the largest budget measured that fits a card. That is all that the card gives if it is the card's own budget, or if
// the reference shows that more is of no use.
func (p *SweepPage) card(gib int, base *SweepPoint) string {
	points := slices.DeleteFunc(slices.Clone(p.points()), func(q SweepPoint) bool { return q.VRAM > cardBudget(gib) || q.PSNRdB == nil })
	if len(points) == 0 {
		return "was not measured"
	}
	best := &points[len(points)-1]
	all, gained := best.VRAM == cardBudget(gib) || p.referenceHadSpare() && p.matchesReference(best), gains(base, best)
	switch {
	case all && (best.VRAM < base.VRAM || !best.Enough):
		return "falls short, at " + decibels(*best.WorstPSNRdB)
	case best.VRAM < base.VRAM || !best.Enough:
		return "was not measured"
	case !all && gained == "":
		return "has enough, but what it gains was not measured"
	case !all:
		return "gains at least " + gained
	case gained == "":
		return "gains nothing"
	}
	same := slices.IndexFunc(points, func(q SweepPoint) bool { return q.Enough && gains(&q, best) == "" })
	if points[same].VRAM < cardBudget(gib) && points[same].VRAM > base.VRAM {
		gained += ", which " + size(points[same].VRAM) + " gives too"
	}
	return "gains " + gained
}

// gains says what is clearly better at one budget than at another, or nothing.
func gains(from, to *SweepPoint) string {
	// Beyond this, a typical error is a quarter of one level in 255.
	const indistinguishable = 60
	var gained []string
	if before, after := orNaN(from.WorstPSNRdB), orNaN(to.WorstPSNRdB); before < indistinguishable && after >= maxPSNR {
		gained = append(gained, "the full picture in place of "+decibels(before))
	} else if before < indistinguishable && after >= before+1 {
		gained = append(gained, decibels(after)+" in place of "+decibels(before))
	}
	if saved := 1 - orNaN(to.IOBytes)/orNaN(from.IOBytes); saved >= 0.05 {
		gained = append(gained, fmt.Sprintf("%d%% fewer bytes read", int(100*saved)))
	}
	if before, after := orNaN(from.ReturnUploadBytes), orNaN(to.ReturnUploadBytes); after <= min(before/2, before-4*mebibyte) {
		gained = append(gained, inBytes.format(before-after)+" less to upload on a return")
	}
	if after := orNaN(to.ReturnToSharpS); after >= 0 && from.PSNRdB != nil && !(after > orNaN(from.ReturnToSharpS)-0.1) {
		gained = append(gained, "a return that is sharp after "+orNever(after)+" in place of "+orNever(orNaN(from.ReturnToSharpS)))
	}
	return list(gained, "and")
}

// list joins some words as in "a, b or c".
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
