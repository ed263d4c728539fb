package inline

// Awk is the language of awk and gawk.
var Awk = &Language{
	program: "awk", tables: [][]entry{awkLibrary},
	comments: hashComments, quotes: []quoting{doubleQuotes}, defines: "function",
	regexes: true, strictRegexes: true, patternActions: true, joinsOperands: true,
}

var awkLibrary = []entry{
	{names: "print printf", run: awkPrint, raw: true},
	{names: "getline", run: getline, raw: true},
	{names: "system", run: spawn, op: Shell},
	{names: "sprintf", run: format},
	{names: "index match split sub gsub gensub", run: search},
	{names: "=ENVIRON", run: environment},
	{names: "=ARGV", run: scriptAndArguments},
	{names: "=FILENAME", run: inputFile},
}

// awkPrint reads the rest of a print statement, with its redirection.
func awkPrint(c *call) value {
	end := c.seek(c.pos, ">", ">>", "|", "|&")
	printf := c.textAt(c.pos-1) == "printf"
	list := c.items(c.slice(c.pos, end))
	args := flatten(list.items...)
	out := c.join(listValue(args...), textValue(" "))
	if printf && len(args) > 0 {
		out = c.format(args[0], args[1:])
	}
	op := c.textAt(end)
	c.pos = end
	if op == "" || op == ";" {
		c.print(list)
		return value{}
	}
	c.pos++
	switch target := c.sum(); op {
	case ">":
		c.put(Write, target, derived(out))
	case ">>":
		c.put(Append, target, derived(out))
	default:
		c.act(Shell, target)
		// What is printed to a shell is its code.
		if name, _ := target.only(); name == "sh" || name == "bash" || name == "/bin/sh" || name == "/bin/bash" {
			c.act(Shell, out.at(c.spanFrom(end)))
		}
	}
	return value{}
}

// getline reads the rest of a getline, with its variable and its file.
func getline(c *call) value {
	if c.startsOperand() {
		c.set(c.text(), value{})
		c.operand()
	}
	if c.take("<") {
		start := c.pos
		file := c.operand()
		c.act(Read, file.at(c.spanFrom(start)))
	}
	return value{}
}

func inputFile(c *call) value {
	if len(c.Args) == 0 {
		return value{}
	}
	return textValue(c.Args...)
}
