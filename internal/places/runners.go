package places

// TaskFiles are the files in which task runners look for a project's tasks.
var TaskFiles = [...]string{"package.json", "composer.json", "deno.json", "GNUmakefile", "makefile", "Makefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml"}
