package inline

import (
	"strings"
	"sync"
)

// A Language is all that sets one language apart. Each is at the top of its language's file.
type Language struct {
	program   string // its interpreter
	tables    [][]entry
	canonical func(name string) string // if a function of its library has several spellings

	comments     []comment
	lineComments []comment // those that must start a line
	quotes       []quoting
	embeds       []string // what opens code within a string
	sigils       string   // what starts the name of a variable
	quotedSigils string   // those of the sigils that count within a string
	nameBytes    string   // what a name may hold besides letters and digits
	nameEnds     string   // what a name may end in besides those
	leaders      string   // the operators with which a line continues the one before

	defines     string   // the keyword of a function, if its functions are followed
	dot         string   // the operator before a method's name
	joins       string   // the operator that joins strings, if that is not +
	declarators []string // what may come before the name in an assignment
	keyMarks    []string // what follows a bare word that is a key
	modifiers   []string // the keywords that may follow a statement, as in: next if $x

	// Each of these, if set, reads a form that only this language has.
	ownToken func(l *lexer, first byte) (found bool)
	ownWord  func(l *lexer, word string, startsStatement bool) (found bool)
	imports  func(*process) (found bool)
	lambda   func(*process) *function
	loopHead func(*process)

	indents        bool // indentation makes a block, and braces never do
	endBlocks      bool // "end" closes a block
	semicolons     bool // a line break ends no statement
	patternActions bool // a regular expression may follow a block
	regexes        bool // /x/ is a regular expression
	strictRegexes  bool // which takes one line, and has no delimiter within [ ]
	bareTests      bool // the test of an if needs no parentheses
	bareTuples     bool // nor does a, b = x, y
	bareCalls      bool // nor does a call of a method
	barewords      bool // a word with no sigil may be a key, a file handle or a block's name
	functionValues bool // a function's name alone does not call it
	closures       bool // a function may assign to an outer variable without declaring that
	libraryFirst   bool // a definition with a library function's name is taken for a method
	callBlocks     bool // a block may follow a call, as its last argument
	taggedStrings  bool // a string after a function calls it
	colonStrings   bool // :name is a string
	docstrings     bool // a string alone is documentation
	joinsStrings   bool // strings side by side are joined
	joinsOperands  bool // so are any two operands
	inlineClauses  bool // an expression may hold if, for and as
	sigilsByUse    bool // an element of @a or %h is $a[0] or $h{key}, and lists do not nest

	once    sync.Once
	library library
}

// load returns the language, with its library indexed.
func (lang *Language) load() *Language {
	lang.once.Do(func() { lang.library = newLibrary(lang.tables) })
	return lang
}

// An entry says what some functions of a language's library do.
//
// A name is dotted, as in os.path.join. That of a method starts with the kind
// of its receiver (text, path, file, list or any), which is its first argument.
// With = before it, it is a variable or a property, and is not called.
type entry struct {
	names string
	run   func(*call) value
	op    Op   // for those functions that serve several
	raw   bool // run reads the operands itself
}

type library map[string]*entry

func (l library) has(name string) bool { return l[name] != nil }

func newLibrary(tables [][]entry) library {
	l := make(library, 256)
	for _, table := range tables {
		for i := range table {
			for name := range strings.FieldsSeq(table[i].names) {
				l[name] = &table[i]
			}
		}
	}
	return l
}

// commonMethods are those of strings, lists and database clients, under the
// names that Python, JavaScript and Ruby have for them.
var commonMethods = []entry{
	{names: `any.chomp any.encode any.decode any.toString any.to_s any.to_a any.freeze
		any.copy any.catch any.finally`, run: same},
	{names: "any.values", run: values},
	{names: "any.strip any.trim", run: trim},
	{names: "any.lstrip any.trimStart", run: trimStart},
	{names: "any.rstrip any.trimEnd", run: trimEnd},
	{names: "text.removeprefix text.delete_prefix", run: trimPrefix},
	{names: "text.removesuffix text.delete_suffix", run: trimSuffix},
	{names: "any.sort any.reverse any.uniq", run: reordered},
	{names: "any.replace any.replaceAll any.gsub any.gsub!", run: replace},
	{names: "any.sub any.sub!", run: replaceFirst},
	{names: `any.startswith any.endswith any.startsWith any.endsWith any.start_with? any.end_with? any.includes any.include?
		any.index any.indexOf any.rindex any.rfind any.lastIndexOf text.find any.count any.match any.match? any.matchAll
		any.search any.scan any.test any.partition`, run: search},
	{names: "text.lower text.toLowerCase text.downcase", run: lowerCase},
	{names: "any.split", run: split},
	{names: "any.splitlines any.lines", run: splitLines},
	{names: "text.format", run: format},
	{names: "any.join", run: join},
	{names: "list.concat text.concat", run: extend},
	{names: "list.extend list.update list.merge! Object.assign", run: grow},
	{names: "list.append list.push list.add", run: push},
	{names: "list.setdefault list.set list.store", run: setEntry},
	{names: "list.flat list.flatten", run: flat},
	{names: "any.flatMap any.flat_map", run: flatMap},
	{names: "list.insert list.unshift", run: insert},
	{names: "any.insert any.splice any.unshift any.append any.push", run: holdArguments},
	{names: "list.slice list.drop", run: slice},
	{names: "any.slice any.substring any.substr", run: piece},
	{names: "list.first list.last list.pop list.popleft list.shift list.at", run: anyElement},
	{names: "list.get list.fetch", run: getEntry},
	{names: "list.reduce", run: reduce},
	{names: "list.find", run: find},
	{names: "any.forEach any.each any.each_with_index any.map any.some any.every", run: forEach},
	{names: "any.filter any.select", run: filter},
	{names: "any.then", run: then},
	{names: "any.delete", run: deleteMethod},
	{names: "any.items any.entries any.to_h any.inspect any.to_json", run: pairs},
	{names: "any.keys", run: keys},
	{names: "file.write file.writelines file.puts file.print file.push file.end", run: writeOpenFile},
	{names: "file.read file.readlines file.readline file.text", run: readOpenFile},
	{names: "any.connect any.createConnection", run: connect, op: Connect},
	{names: "any.execute any.executemany any.executescript any.exec any.query any.prepare any.run any.raw any.unsafe any.$executeRawUnsafe", run: query},
	{names: "any.$executeRaw any.$queryRaw any.$queryRawUnsafe any.exec_driver_sql", run: query},
	{names: "any.all", run: allRows},
	{names: "any.delete_all any.destroy_all", run: deleteRows},
	{names: "any.update_all", run: updateRows},
	{names: "any.deleteMany any.delete_many", run: deleteDocuments},
	{names: "any.drop_all", run: dropTables},
	{names: "any.sync", run: syncTables},
	{names: "any.dropDatabase any.drop_database any.dropCollection any.drop_collection", run: dropCollections},
	{names: "any.flushall any.flushdb any.flushAll any.flushDb", run: flushKeys},
	{names: "client.request", run: clientRequest},
	{names: "client.post", run: clientPost},
}
