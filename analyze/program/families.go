package program

// families lists every entry.
var families = [...][]Program{
	builtinPrograms,
}
