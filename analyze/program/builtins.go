package program

import "github.com/bulkhead/bulkhead/analyze/effect"

// builtinPrograms are the builtins that leave the shell's state alone. The
// interpreter has the others.
var builtinPrograms = []Program{
	{Names: "true false : test [", Style: Bare, Operands: "text...", Output: silent},
	{Names: "echo", Style: Bare, Operands: "text...", Traits: effect.Prints, Output: echoOutput},
	{Names: "printf", Options: "-v=text", Style: Ordered, Operands: "text...", Traits: effect.Prints, Output: printfOutput},
	{Names: "pwd", Options: "-L -P", Operands: "text...", Output: func(c *Call) string { return c.Dir + "\n" }},
	{Names: "type hash help jobs wait disown fg bg umask ulimit times dirs unalias caller", Operands: "text..."},
	{Names: "kill", Style: SingleDash, Options: "-s|--signal=text -n=text -l|-L|--list:dry", Operands: "text...", Output: silent},
	{Names: "history", Options: "-c -d=text -a:write -w:write -r:read -n:read -p -s", Operands: "text..."},
}
