package guard_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// maxExported is how many names the module exports, fields and methods included.
const maxExported = 534

func TestThePublicFaceDoesNotGrow(t *testing.T) {
	byPackage, total := map[string]int{}, 0
	err := filepath.WalkDir("..", func(path string, e fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case err != nil || path == "..":
			return err
		case e.IsDir() && (name == "internal" || name == "testdata" || name == "node_modules" || name[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name != "main" {
			n := countExported(file)
			byPackage[file.Name.Name] += n
			total += n
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if total == 0 || total > maxExported {
		t.Errorf("%d names are exported, want at most %d: put what a user does not need under internal/\n%v", total, maxExported, byPackage)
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
