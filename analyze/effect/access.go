package effect

import "github.com/bulkhead/bulkhead/paths"

// Op is what an [Access] does to a file.
type Op uint8

// The operations on a file.
const (
	Read   Op = iota // sees its content
	Load             // uses its content without showing it, as ssh -i does
	List             // sees the names in or below it
	Write            // creates or changes it, or changes its mode
	Delete           // removes it or moves it away
)

func (op Op) String() string {
	return [...]string{"read", "load", "list", "write", "delete"}[op]
}

// An Access is one operation on a path, or on the tree below it.
type Access struct {
	Op Op

	// Target is where the path leads, with links followed as the program would
	// follow them. Its Path is absolute unless it starts with a hole.
	paths.Target

	// Tree, if set, selects what the operation reaches. Its root is Path, which
	// is itself reached only if the walk yields it.
	Tree *paths.Tree

	// View is the disk as the earlier commands of the call have left it.
	View paths.View

	// Names are the name filters of a listing, such as find's -name patterns.
	Names []string

	Whole      bool // a delete of a tree, with no test of name, path, age or emptiness
	Moved      bool // a delete that only moves the file elsewhere
	Guessed    bool // a read assumed of a program or tool that is not known
	Incidental bool // a side effect of git's own work, such as a stash; only the guard's own files must be spared it

	Word    Word     // what named the path
	Command *Command // nil for a file tool; it has no words for a redirect with no command
}
