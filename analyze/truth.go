package analyze

// A truth is what is known of a test's result.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

// branch turns a test's result into an outcome. What either branch does
// counts, whatever the result, with one exception: a loop's item takes only the
// branch that it matches, or a loop that skips README.md would be said to delete it.
func (in *interp) branch(t truth) outcome {
	if t != maybe && in.choices.sawItem && in.iterating {
		return in.decided(t == yes)
	}
	return in.expected(t)
}

// expected is an outcome in which both branches count, but the state of the
// one that t rules out gives way to the other's.
func (in *interp) expected(t truth) outcome {
	switch t {
	case yes:
		return outcome{in.state, in.atMost(unlikely)}
	case no:
		return outcome{in.atMost(unlikely), in.state}
	}
	return in.either()
}

// fixedResult returns the result of a command that always has the same one.
func fixedResult(name string) truth {
	switch name {
	case "true", ":":
		return yes
	case "false":
		return no
	}
	return maybe
}
