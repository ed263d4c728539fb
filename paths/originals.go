package paths

import (
	"iter"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// An Original is a file of the real disk, and where the call has taken its bytes.
type Original struct {
	Path string // on the real disk
	Now  string // in the view
}

// Originals yields the real files whose bytes the tree reaches, with their class,
// if that is least or worse. Least must be above Rebuildable. With Committed, no file is compared.
//
// A file counts by what it was before the call as well, since a step that
// would have saved it may fail.
func (v View) Originals(t *Tree, least Class) iter.Seq2[Original, Class] {
	return func(yield func(Original, Class) bool) {
		s := survey{classifier: classifier{v.attached(), least}}
		before := classifier{s.disk.View(), least}
		s.run(t, func(file string, class Class) bool {
			if !s.HasChanges() {
				return class < least || yield(Original{file, file}, class)
			}
			return s.eachStart(source{s.View, file}, func(start string) bool {
				worse := max(class, before.class(start))
				return worse < least || yield(Original{start, file}, worse)
			})
		})
	}
}

// eachStart passes found each real file whose bytes may be at s, until it returns
// false. The source of a copy is left out for as long as it has them too.
func (c *classifier) eachStart(s source, found func(start string) bool) bool {
	if !c.disk.Spend(lookupSteps) || len(s.path) >= pathname.Max {
		return false
	}
	moves, onDisk := s.arrivals(s.path)
	for _, move := range moves {
		if from := move.source(s.path); (move.op == opHardlink || !c.stillHas(from)) && !c.eachStart(from, found) {
			return false
		}
	}
	return !onDisk || c.disk.node(s.path).kind&(File|Link) == 0 || found(s.path)
}
