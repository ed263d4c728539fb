package text

// Print returns a command that shows the file which a word names.
func Print(word string) string { return "cat " + word }
