package effect

import "github.com/bulkhead/bulkhead/paths"

// An Origin is where code comes from that the call does not spell out: a script
// file, or a fragment of a file such as a package script or a recipe.
type Origin struct {
	Path string
	Name string     // of the fragment; "" for a whole file
	At   Place      // the code's text, in a source that is the whole file
	View paths.View // the disk when the file was read
}

// An Input says that part of a source takes text from somewhere else: an
// argument, or the assignment of a variable.
type Input struct {
	At      Span
	From    Place
	Unknown bool // the text holds a hole
}

// Origin returns the innermost file or fragment that p belongs to, or nil if the call spells it out.
func (p Place) Origin() *Origin {
	if p.Source == nil {
		return nil
	}
	return p.Source.Origin
}
