package program

// families lists every entry.
var families = [...][]Program{
	builtinPrograms,
	shellPrograms, wrapperPrograms, environmentPrograms,
	gitPrograms, forgePrograms,
	networkPrograms, remotePrograms, keyPrograms,
	containerPrograms, cloudPrograms, databasePrograms,
	packagePrograms, devPrograms, systemPrograms,
}
