package program

// A truth is the set of results that a test may have.
type truth uint8

const (
	no truth = 1 << iota
	yes
	maybe = no | yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth {
	if t == maybe {
		return maybe
	}
	return truthOf(t == no)
}
