package program

// families lists every entry.
var families = [...][]Program{
	builtinPrograms,
	filePrograms, transferPrograms, listingPrograms, textPrograms, editorPrograms,
	searchPrograms, finderPrograms, archivePrograms, diskPrograms,
	shellPrograms, wrapperPrograms, environmentPrograms,
	gitPrograms, forgePrograms,
	networkPrograms, remotePrograms, keyPrograms,
	containerPrograms, cloudPrograms, databasePrograms,
	packagePrograms, devPrograms, systemPrograms,
	interpreterPrograms, pythonModules,
}

// All yields every program's entry.
func All(yield func(*Program) bool) {
	for _, family := range families {
		for i := range family {
			if !yield(&family[i]) {
				return
			}
		}
	}
}
