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

// Change is what a [Write] does to the content that a file already has.
type Change uint8

// The kinds of change. All but Attributes create a file that is missing.
const (
	Replace    Change = iota // drops it, as > and cp do; assumed where nothing more is known
	Edit                     // makes the new content from it, as sed -i and patch do
	Append                   // adds to its end
	Attributes               // leaves it alone, and changes the mode, the owner or a time
)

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
	// Before is set for the copy of a tree, whose View has the copies in it already.
	Before paths.View

	// Names are the name filters of a listing, such as find's -name patterns.
	Names []string

	Change   Change // for a write
	ShutsOut bool   // the new mode keeps the owner from reading or entering a directory
	Owner    string // the user that the file is given to, if any

	// Link marks both ends of making a link: the write of the new name, and for
	// a hard link the read of the file, which can then be changed by that name.
	Link bool

	From string // for a write that copies or moves, the absolute path of the source
	To   string // for a move, where the file goes; "" for the trash, an archive or a stash

	Whole   bool // a delete of a tree, with no test of name, path, age or emptiness
	Forced  bool // a recursive delete that reports no mistake, as rm -rf is
	Moved   bool // a delete that only moves the file elsewhere
	Clears  bool // a delete of whatever a directory holds, as by dir/* or rsync --delete
	Bounded bool // a write to some of the files in Tree, and which is not known

	// Discard marks git putting a file back as it was, or removing it, whatever
	// changes it holds. With Unstage, the index loses its version of the file too.
	Discard, Unstage bool

	Guessed    bool // a read assumed of a program or tool that is not known
	Incidental bool // a side effect of git's own work, such as a stash; only the guard's own files must be spared it

	// Settings marks a file whose lines become variables. That is a load, unless
	// ShownBy or a trace gives a value away, which makes it a read.
	Settings bool
	ShownBy  *Command

	Word    Word     // what named the path
	Command *Command // nil for a file tool; it has no words for a redirect with no command
	Lister  *Command // the command, such as find, whose list of files Word stands for
}
