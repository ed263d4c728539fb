package guard_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/bulkhead/bulkhead/guard"
)

// example guards a project that does not exist, so only the built-in rules hold.
// A real caller leaves Env out, and gives the agent's directory.
func example() *guard.Guard {
	g, err := guard.New(guard.Config{Dir: "/home/example/shop", Env: []string{"HOME=/home/example"}})
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func Example() {
	g, err := guard.New(guard.Config{Dir: "/home/example/shop", Env: []string{"HOME=/home/example"}})
	if err != nil {
		log.Fatal(err) // a broken rules file never means "no rules"
	}
	for _, command := range []string{"git commit -m 'Never git push -f'", "git push -f", "git stash drop"} {
		verdict := g.Check(guard.Call{Command: command})
		fmt.Println(verdict.Decision, verdict.Alternatives)
	}
	// Output:
	// allow []
	// block [git push --force-with-lease]
	// ask []
}

func ExampleGuard_Check_tool() {
	verdict := example().Check(guard.Call{Tool: "read", Input: json.RawMessage(`{"path": "~/.ssh/config"}`)})
	f := verdict.Findings[0]
	fmt.Println(f.Decision, f.Category, f.Access, f.Path)
	// Output: block zero_access read /home/example/.ssh/config
}

func ExampleGuard_Check_grants() {
	verdict := example().Check(guard.Call{Command: "cat .env", Grants: []string{".env"}})
	fmt.Println(verdict.Decision, verdict.Lifted[0].Path)
	// Output: allow /home/example/shop/.env
}

func ExampleGuard_Explain() {
	_, text := example().Explain(guard.Call{Command: "sort names.txt > sorted.txt"}, false)
	fmt.Print(text)
	// Output:
	// allow: no rule stops this call
	//
	// commands:
	//   sort names.txt
	//
	// files:
	//   write  sorted.txt
	//   read   names.txt
}
