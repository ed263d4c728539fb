// Package catalog lists the built-in families of programs.
package catalog

import (
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/archive"
	"github.com/bulkhead/bulkhead/analyze/internal/program/cloud"
	"github.com/bulkhead/bulkhead/analyze/internal/program/container"
	"github.com/bulkhead/bulkhead/analyze/internal/program/database"
	"github.com/bulkhead/bulkhead/analyze/internal/program/devtools"
	"github.com/bulkhead/bulkhead/analyze/internal/program/editor"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/find"
	"github.com/bulkhead/bulkhead/analyze/internal/program/forge"
	"github.com/bulkhead/bulkhead/analyze/internal/program/git"
	"github.com/bulkhead/bulkhead/analyze/internal/program/interpreter"
	"github.com/bulkhead/bulkhead/analyze/internal/program/just"
	"github.com/bulkhead/bulkhead/analyze/internal/program/keys"
	"github.com/bulkhead/bulkhead/analyze/internal/program/makefile"
	"github.com/bulkhead/bulkhead/analyze/internal/program/mise"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/analyze/internal/program/packages"
	"github.com/bulkhead/bulkhead/analyze/internal/program/patch"
	"github.com/bulkhead/bulkhead/analyze/internal/program/remote"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/analyze/internal/program/shell"
	"github.com/bulkhead/bulkhead/analyze/internal/program/system"
	"github.com/bulkhead/bulkhead/analyze/internal/program/taskfile"
	"github.com/bulkhead/bulkhead/analyze/internal/program/text"
	"github.com/bulkhead/bulkhead/analyze/internal/program/wrapper"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// Builtin holds every built-in entry.
var Builtin = program.NewRegistry(
	shell.BuiltinPrograms,
	files.FilePrograms, files.TransferPrograms, files.ListingPrograms, text.Programs, editor.Programs, patch.Programs,
	search.Programs, find.Programs, archive.Programs, system.DiskPrograms,
	shell.ShellPrograms, wrapper.WrapperPrograms, wrapper.EnvironmentPrograms,
	git.Programs, forge.Programs,
	network.Programs, remote.Programs, keys.Programs,
	container.Programs, cloud.Programs, database.Programs,
	packages.Programs, makefile.Programs, just.Programs, taskfile.Programs, mise.Programs,
	devtools.Programs, devtools.MediaPrograms, system.SystemPrograms,
	interpreter.InterpreterPrograms, interpreter.PythonModules,
)

// Rewrites holds the commands that the families can write.
var Rewrites = rewrite.Catalog{
	Forms: Builtin.Forms, Print: text.Print, ListVariables: interpreter.ListVariables,
	Search: search.WithoutTool, SearchGlob: search.NegatedGlob, RemoveCommitted: git.RemoveCommitted,
}
