package inline

import "strings"

// Ruby is the language of ruby.
var Ruby = &Language{
	program: "ruby", tables: [][]entry{commonMethods, rubyLibrary},
	comments: hashComments, lineComments: []comment{{"=begin", "\n=end"}, {"__END__", ""}},
	quotes: shellQuotes, embeds: []string{"#{"}, sigils: "$@", nameEnds: "?!", leaders: ".",
	ownToken: (*lexer).rubyToken, ownWord: (*lexer).rubyWord,
	defines: "def", dot: ".", keyMarks: []string{":"}, modifiers: []string{"if", "unless", "while"},
	endBlocks: true, regexes: true, bareTests: true, bareTuples: true, bareCalls: true, callBlocks: true, colonStrings: true,
	closures: true,
}

var rubyLibrary = []entry{
	{names: "open File.open File.new Kernel.open path.open CSV.open", run: openOrPipe},
	{names: `File.read File.binread File.readlines File.foreach IO.read IO.binread IO.readlines IO.foreach path.read path.readlines
		YAML.load_file YAML.safe_load_file JSON.load_file CSV.read CSV.foreach Digest.SHA256.file Digest.MD5.file`, run: readFile},
	{names: "gets readlines ARGF.read ARGF.each ARGF.each_line ARGF.readlines", run: readArguments},
	{names: "File.write File.binwrite IO.write path.write", run: writeFile, op: Write},
	{names: "File.truncate", run: access, op: Write},
	{names: "FileUtils.touch", run: accessAll, op: Change},
	{names: "File.chmod FileUtils.chmod FileUtils.chmod_R", run: changeMode, op: Change},
	{names: "Dir.mkdir FileUtils.mkdir FileUtils.mkdir_p path.mkpath", run: access, op: Mkdir},
	{names: `File.delete File.unlink Dir.rmdir Dir.delete FileUtils.rm FileUtils.rm_f FileUtils.remove FileUtils.remove_file
		FileUtils.rmdir path.delete path.unlink`, run: accessAll, op: Delete},
	{names: `FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry
		FileUtils.remove_entry_secure path.rmtree`, run: accessAll, op: DeleteTree},
	{names: "FileUtils.cp FileUtils.copy FileUtils.copy_file FileUtils.install IO.copy_stream", run: transfer, op: Copy},
	{names: "FileUtils.cp_r", run: transfer, op: CopyTree},
	{names: "File.rename FileUtils.mv FileUtils.move path.rename", run: transfer, op: Move},
	{names: "File.symlink File.link FileUtils.ln FileUtils.ln_s FileUtils.ln_sf", run: transfer, op: Link},
	{names: "Dir.chdir FileUtils.cd", run: chdirForBlock, op: Chdir},
	{names: "Dotenv.load Dotenv.overload Dotenv.parse", run: loadEnv},
	{names: "Dir.glob Dir.[]", run: globFiles},
	{names: "path.glob", run: globBelow},
	{names: "Pathname.glob", run: globPaths},
	{names: "path.children", run: listPaths},
	{names: "Find.find", run: findBelow},
	{names: "Dir.entries Dir.children", run: listNames},

	{names: "Pathname Pathname.new path.join", run: newPath},
	{names: "File.join", run: joinPaths},
	{names: "File.expand_path path.expand_path", run: expandPath},
	{names: "File.dirname path.parent path.dirname", run: parent},
	{names: "File.basename", run: baseName},
	{names: "File.extname path.extname", run: extension},
	{names: "Dir.home", run: homeDir},
	{names: "Dir.pwd", run: currentDir},
	{names: "Pathname.pwd", run: currentPath},
	{names: "Dir.tmpdir", run: tempDir},
	{names: "Dir.mktmpdir", run: tempName},
	{names: "=__FILE__ =$0", run: scriptFile},
	{names: "=__dir__", run: scriptDir},
	{names: "=ARGV", run: arguments},
	{names: "=STDIN =$stdin", run: stdin},
	{names: "stdin.read", run: readStdin},
	{names: "=ENV", run: environment},
	{names: "environ.fetch", run: getenv},

	{names: "system exec spawn Kernel.system Process.spawn IO.popen Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3", run: spawn},
	{names: "eval instance_eval", run: eval},
	{names: "any.method", run: methodOf},
	{names: "load", run: runFile},
	{names: "URI.open Net.HTTP.get", run: download},
	{names: "HTTParty.delete Faraday.delete RestClient.delete", run: deleteRequest},

	{names: "Net.HTTP.new Net.HTTP.start", run: newHostClient},
	{names: "Faraday.new Aws.S3.Client.new Aws.S3.Resource.new", run: newClient},
	{names: "puts print p pp printf warn abort STDOUT.puts $stdout.puts STDERR.puts $stderr.puts", run: printOut},
	{names: "format sprintf", run: format},
	{names: "JSON.generate JSON.pretty_generate", run: holdArguments},
}

// chdirForBlock changes the directory, and changes back if it has a block.
func chdirForBlock(c *call) value {
	start := currentDir(c)
	access(c)
	if c.arg(1).kind == codeKind {
		c.act(Chdir, start)
	}
	return value{}
}

// methodOf returns a module's function, as File.method(:delete) does.
func methodOf(c *call) value { return symbolValue(c.arg(0).name + "." + c.arg(1).first()) }

func globPaths(c *call) value {
	list := c.glob(c.path(), false)
	list.items[0].kind = pathKind
	c.yield(list.items[0])
	return list
}

// openOrPipe is open, but runs a name that starts with | as a command.
func openOrPipe(c *call) value {
	if name, _ := c.path().only(); !strings.HasPrefix(name, "|") {
		return open(c)
	}
	c.act(Shell, c.each(c.path(), func(s string) string { return s[1:] }))
	return value{}
}

func (l *lexer) rubyToken(c byte) bool {
	return l.heredoc("<<") || c == '%' && l.wantsOperand() && l.percentLiteral()
}

// percentLiteral reads one of Ruby's %w( ) and its kin, if that comes next.
func (l *lexer) percentLiteral() bool {
	letter := l.at(l.pos + 1)
	if strings.IndexByte("([{", letter) >= 0 {
		l.delimited(1, stringToken, true)
		return true
	}
	if after := l.at(l.pos + 2); after <= ' ' || isWordByte(after) {
		return false
	}
	switch letter {
	case 'q', 'Q':
		l.delimited(2, stringToken, letter == 'Q')
	case 'w', 'W', 'i':
		l.delimited(2, wordsToken, letter == 'W')
	case 'x':
		l.delimited(2, commandToken, true)
	case 'r':
		l.regex(2, 1)
	default:
		return false
	}
	return true
}

// rubyWord reads a word that opens or closes a block, and reports whether it made a token of it.
func (l *lexer) rubyWord(word string, starts bool) bool {
	if l.at(l.pos+len(word)) == ':' {
		return false // a key
	}
	switch word {
	case "do":
		if l.first != "while" && l.first != "until" && l.first != "for" {
			l.push(blockToken, len(word))
			return true
		}
	case "end":
		l.close(blockToken, len(word))
		return true
	case "if", "unless", "while", "until", "for", "case", "begin", "class", "module":
		if starts && len(l.open) < maxDepth/2 {
			l.open = append(l.open, opening{token: -1, kind: blockToken})
		}
	}
	return false
}
