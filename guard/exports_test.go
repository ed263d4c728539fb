package guard_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// maxExported is how many names the module exports, fields and methods included.
const maxExported = 497

const module = "github.com/bulkhead/bulkhead/"

// sources returns the module's Go files by their paths, but for tests.
func sources(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, e fs.DirEntry, err error) error {
		switch name := path.Base(file); {
		case err != nil || file == ".":
			return err
		case e.IsDir() && (name == "testdata" || name == "node_modules" || name[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			files[file], err = parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

func isInternal(path string) bool { return strings.Contains("/"+path, "/internal/") }

// imports returns the module's own packages that a file imports.
func imports(file *ast.File) (packages []string) {
	for _, spec := range file.Imports {
		if name, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
			packages = append(packages, name)
		}
	}
	return packages
}

func TestThePublicFaceDoesNotGrow(t *testing.T) {
	byPackage, total := map[string]int{}, 0
	for name, file := range sources(t) {
		if !isInternal(name) && file.Name.Name != "main" {
			n := countExported(file)
			byPackage[file.Name.Name] += n
			total += n
		}
	}
	if total == 0 || total > maxExported {
		t.Errorf("%d names are exported, want at most %d: put what a user does not need under internal/\n%v", total, maxExported, byPackage)
	}
}

// A user could not name such a type, and its members would escape the count.
func TestNothingExportedNamesAnInternalType(t *testing.T) {
	for name, file := range sources(t) {
		if isInternal(name) || file.Name.Name == "main" {
			continue
		}
		imported := imports(file)
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				isForFeedback := file.Name.Name == "analyze" && node.Name.Name == "Rewrites" // siblings have no private way to each other
				return !isForFeedback && (node.Recv == nil || hasExportedType(node.Recv.List[0]))
			case *ast.BlockStmt:
				return false
			case *ast.SelectorExpr:
				if slices.ContainsFunc(imported, func(p string) bool { return isInternal(p) && path.Base(p) == types.ExprString(node.X) }) {
					t.Errorf("%s exports something that names %s", name, types.ExprString(node))
				}
			}
			return true
		})
	}
}

// The table is that of "What is in each package?" in docs/architecture.md.
func TestEachFolderKnowsOnlyWhatItShould(t *testing.T) {
	const stored, agents = " internal/state internal/undo", " internal/agent"
	mustNotImport := map[string]string{
		"paths":    "analyze rules feedback guard" + stored + agents,
		"analyze":  "rules feedback guard" + stored + agents,
		"rules":    "feedback guard internal/rewrite" + stored + agents,
		"feedback": "guard" + stored + agents,
		"guard":    agents,
	}
	for name, file := range sources(t) {
		folder, _, _ := strings.Cut(name, "/")
		for _, imported := range imports(file) {
			for banned := range strings.FieldsSeq(mustNotImport[folder]) {
				if strings.HasPrefix(imported+"/", banned+"/") {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

func countExported(file *ast.File) (n int) {
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil || hasExportedType(node.Recv.List[0]) {
				n++
			}
			return false
		case *ast.ValueSpec:
			n += len(node.Names)
			return false
		case *ast.Field:
			n += max(len(node.Names), 1) // an embedded field has none
			return false
		case *ast.TypeSpec:
			n++
		}
		return true
	})
	return n
}

func hasExportedType(receiver *ast.Field) bool {
	typ := receiver.Type
	if pointer, ok := typ.(*ast.StarExpr); ok {
		typ = pointer.X
	}
	name, ok := typ.(*ast.Ident)
	return ok && name.IsExported()
}
