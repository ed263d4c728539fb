package analyze_test

import (
	"fmt"

	"github.com/bulkhead/bulkhead/analyze"
)

func ExampleBash() {
	fx := analyze.Bash(`cd config && for f in a b; do cp "$f.env" /backup/"$f"; done`, analyze.Config{Dir: "/project"})
	for _, a := range fx.Accesses {
		fmt.Println(a.Op, a.Path)
	}
	// Output:
	// read /project/config/a.env
	// write /backup/a
	// read /project/config/b.env
	// write /backup/b
}
