package rules

import "github.com/bulkhead/bulkhead/rules/internal/form"

const (
	deleteRoot  = "delete-root"
	forceRemove = "rm-rf"
	deleteTree  = "delete-tree"
	deleteMany  = "delete-many"
)

var deleteRules = []rule{{
	id:     deleteRoot,
	reason: "it deletes the whole of the project, the home directory or a system directory",
	advice: "Name the files to delete. If all of it must go, ask the user to do that.",
	match:  []string{"rm -r /", "rm -r ~", "rm -r .", "rm -R ..", "find /usr -delete", "ssh web rm -r /"},
	pass:   []string{"rm -r src", "find . -name '*.orig' -delete", "rm -r /tmp/scratch"},
}, {
	id:     forceRemove,
	reason: "rm -rf deletes whole trees with no way back, and hides mistakes in its paths",
	advice: "Delete without -f, or use git rm -r for tracked files.",
	match:  []string{"rm -rf src", "rm -r -f data", "rm --recursive --force /tmp/a src", "ssh web rm -fR /srv/app"},
	pass:   []string{"rm -rf /tmp/scratch", "rm -f notes.txt", "rm -rf dist", "rm -rf --help", "ssh web rm -rf /tmp/upload"},
}, {
	id:     deleteTree,
	ask:    true,
	reason: "it deletes a whole directory tree",
	advice: "Delete by name only the files that you made, or leave the directory.",
	match:  []string{"rm -r src", "find src -type f -delete", "ssh web rm -r /srv/app"},
	pass:   []string{"rm -r node_modules", "rm -r dist/assets", "rm -r /tmp/scratch", "find src -name '*.orig' -delete", "mv src lib"},
}, {
	id:     deleteMany,
	ask:    true,
	reason: "it deletes all of a directory's files, or ten or more, that exist nowhere else",
	advice: "Delete by name only the files that you made.",
	pass:   []string{"rm notes.txt draft.md"},
}, {
	id:     "sudo-rm",
	reason: "deleting as root passes over every file permission",
	advice: "Ask the user to delete it.",
	forms:  []form.Form{{Program: "rm", Under: "sudo|doas|run0|pkexec"}},
	match:  []string{"sudo rm notes.txt", "sudo -u root env rm notes.txt"},
	pass:   []string{"sudo ls", "rm notes.txt"},
}}
