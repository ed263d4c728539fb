package pattern

// Names is the floating part of some patterns, for a test of a name alone. It is safe for concurrent use.
type Names struct{ termIndex }

// NewNames indexes the patterns that match at any depth.
func NewNames(patterns []Pattern) *Names {
	n := new(Names)
	for _, p := range patterns {
		for k := range p.terms {
			if p.terms[k].fixed == "" {
				n.add(&p.terms[k], 0)
			}
		}
	}
	return n
}

// MayMatch reports whether a pattern could match an entry of that name in some directory.
func (n *Names) MayMatch(name string) bool {
	letters := lettersOf(name)
	for _, i := range n.bucketsFor(name) {
		for ; i != 0; i = n.terms[i-1].next {
			if t := &n.terms[i-1]; t.letters&^letters == 0 && t.mayName(name) {
				return true
			}
		}
	}
	return false
}
