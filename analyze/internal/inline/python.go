package inline

import (
	"cmp"
	"strings"
)

// Python is the language of python3.
var Python = &Language{
	program: "python3", tables: [][]entry{commonMethods, pythonLibrary},
	comments: hashComments, ownToken: (*lexer).pythonToken, ownWord: (*lexer).pythonString,
	defines: "def", dot: ".", keyMarks: []string{"="},
	imports: (*process).pythonImports, lambda: (*process).pythonLambda, loopHead: (*process).iterate,
	indents: true, bareTests: true, bareTuples: true, functionValues: true, libraryFirst: true,
	docstrings: true, joinsStrings: true, inlineClauses: true,
}

var pythonLibrary = []entry{
	{names: "open io.open builtins.open codecs.open os.open gzip.open bz2.open lzma.open path.open aiofiles.open io.FileIO tokenize.open", run: open},
	{names: "tarfile.open zipfile.ZipFile", run: openArchive},
	{names: "archive.add archive.write", run: access, op: ReadTree},
	{names: "archive.extractall", run: access, op: Change},
	{names: "shutil.make_archive", run: makeArchive},
	{names: "shutil.unpack_archive", run: unpackArchive},
	{names: `path.read_text path.read_bytes linecache.getline linecache.getlines PIL.Image.open numpy.load numpy.loadtxt
		pandas.read_csv pandas.read_json pandas.read_table pandas.read_excel pandas.read_parquet toml.load`, run: readFile},
	{names: "any.read any.from_service_account_file any.from_service_account_json", run: accessText, op: Read},
	{names: "fileinput.input fileinput.FileInput", run: fileInput},
	{names: "any.write_text any.write_bytes", run: writeFile, op: Write},
	{names: "os.truncate logging.FileHandler numpy.savetxt numpy.savez cv2.imwrite soundfile.write xmltree.write", run: access, op: Write},
	{names: "logging.basicConfig", run: openLog},
	{names: "xml.etree.ElementTree.parse lxml.etree.parse", run: parseXML},
	{names: "xml.etree.ElementTree.ElementTree lxml.etree.ElementTree", run: newXML},
	{names: "nbformat.write torch.save joblib.dump", run: saveTo},
	{names: "any.to_csv any.to_json any.to_excel any.to_parquet any.write_csv any.write_parquet any.savefig any.save", run: accessText, op: Write},
	{names: "os.chmod os.chown os.utime shutil.chown path.chmod path.touch dotenv.set_key dotenv.unset_key", run: access, op: Change},
	{names: "os.mkdir os.makedirs path.mkdir", run: access, op: Mkdir},
	{names: "os.remove os.unlink os.rmdir os.removedirs any.unlink path.rmdir pathlib.Path.unlink", run: access, op: Delete},
	{names: "shutil.rmtree send2trash.send2trash", run: access, op: DeleteTree},
	{names: "shutil.copy shutil.copy2 shutil.copyfile", run: transfer, op: Copy},
	{names: "shutil.copytree", run: copyTree},
	{names: "shutil.ignore_patterns", run: listOfArguments},
	{names: "shutil.move os.rename os.renames os.replace path.rename path.replace", run: transfer, op: Move},
	{names: "os.symlink os.link", run: transfer, op: Link},
	{names: "path.symlink_to path.hardlink_to", run: linkTo},
	{names: "os.chdir", run: access, op: Chdir},
	{names: "contextlib.chdir", run: chdirForWith, op: Chdir},
	{names: "dotenv.load_dotenv", run: loadEnvOnly},
	{names: "dotenv.dotenv_values dotenv.get_key", run: loadEnv},

	{names: "glob.glob glob.iglob", run: pythonGlob},
	{names: "path.glob", run: globBelow},
	{names: "path.rglob", run: globAnywhereBelow},
	{names: "os.listdir", run: listNames},
	{names: "os.scandir path.iterdir", run: listPaths},
	{names: "os.walk", run: walk},

	{names: "pathlib.Path pathlib.PurePath pathlib.PosixPath Path path.joinpath", run: newPath},
	{names: "any.join", run: separatorJoin},
	{names: "os.path.join", run: resolvePaths},
	{names: "os.path.abspath os.path.realpath path.resolve path.absolute", run: absolute},
	{names: "os.path.dirname =path.parent", run: parent},
	{names: "=path.parents", run: parents},
	{names: "os.path.basename =path.name", run: baseName},
	{names: "os.path.splitext", run: splitExtension},
	{names: "=path.suffix", run: extension},
	{names: "=path.stem", run: stem},
	{names: "path.with_name", run: withName},
	{names: "path.with_suffix", run: withSuffix},
	{names: "os.path.expanduser path.expanduser", run: expandUser},
	{names: "os.path.expandvars", run: expandVars},
	{names: "str os.fspath path.as_posix =path.path", run: toText},
	{names: "pathlib.Path.home Path.home", run: homePath},
	{names: "pathlib.Path.cwd Path.cwd", run: currentPath},
	{names: "os.getcwd", run: currentDir},
	{names: "tempfile.gettempdir", run: tempDir},
	{names: "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory", run: tempName},
	{names: "tempfile.NamedTemporaryFile", run: tempFile},
	{names: "tempfile.mkstemp", run: tempPair},
	{names: "=file.name =text.name", run: fileName},

	{names: "=__file__", run: scriptFile},
	{names: "=sys.argv", run: scriptAndArguments},
	{names: "=sys.executable", run: interpreter},
	{names: "=sys.stdin =stdin.buffer", run: stdin},
	{names: "stdin.read input", run: readStdin},
	{names: "=os.environ", run: environment},
	{names: "os.getenv environ.get", run: getenv},
	{names: "__import__ importlib.import_module", run: require},

	{names: "os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell pexpect.run", run: spawn, op: Shell},
	{names: `subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen
		asyncio.create_subprocess_exec pty.spawn pexpect.spawn`, run: spawn},
	{names: "os.execv os.execvp os.execve os.execl os.execlp", run: replaceProcess},
	{names: "shlex.split", run: shellWords},
	{names: "shlex.quote", run: shellQuote},
	{names: "exec eval", run: eval},
	{names: "runpy.run_path", run: runFile},
	{names: "urllib.request.urlopen urllib2.urlopen urllib.urlopen requests.get httpx.get", run: download},
	{names: "urllib.request.Request requests.request httpx.request", run: anyRequest},
	{names: "requests.post httpx.post", run: postRequest},
	{names: "requests.delete httpx.delete", run: deleteRequest},
	{names: `requests.Session requests.session httpx.Client httpx.AsyncClient aiohttp.ClientSession boto3.client boto3.resource boto3.Session
		boto3.session.Session google.cloud.storage.Client google.cloud.bigquery.Client google.cloud.firestore.Client firebase_admin.firestore.client
		azure.storage.blob.BlobServiceClient supabase.create_client huggingface_hub.HfApi pinecone.Pinecone github.Github`, run: newClient},
	{names: "http.client.HTTPConnection http.client.HTTPSConnection", run: newHostClient},
	{names: "huggingface_hub.delete_repo huggingface_hub.delete_folder huggingface_hub.delete_file", run: deleteHosted},
	{names: "urllib.request.urlretrieve", run: downloadTo},

	{names: "print pprint.pprint pprint.pp sys.stdout.write sys.stderr.write sys.exit SystemExit", run: printOut},
	{names: "json.dump yaml.dump yaml.safe_dump", run: dump},
	{names: "sorted reversed set frozenset", run: reordered},
	{names: "list tuple iter compile textwrap.dedent os.path.normpath sqlalchemy.text", run: same},
	{names: "os.path.relpath path.relative_to", run: relative},
	{names: "dict repr json.dumps re.escape", run: holdArguments},
	{names: "re.search re.match re.fullmatch re.findall re.finditer re.split len bool", run: search},
	{names: "re.compile", run: compileRegex},
	{names: "re.sub re.subn", run: substitute},
	{names: "max min next random.choice", run: anyElement},
	{names: "enumerate", run: enumerate},
	{names: "zip", run: zip},
	{names: "fnmatch.filter", run: filterNames},
	{names: "map", run: mapOver},
	{names: "any.map any.imap any.imap_unordered", run: poolMap},
	{names: "filter", run: filterOver},
	{names: "collections.deque", run: same},
}

// chdirForWith changes the directory until the end of the block that follows.
func chdirForWith(c *call) value {
	if !c.returnTo.isText() {
		c.returnTo = currentDir(c).at(c.span)
	}
	return access(c)
}

// poolMap is the method of a pool of workers, which takes a function and a list.
func poolMap(c *call) value {
	c.args = c.rest()
	return mapOver(c)
}

func filterOver(c *call) value {
	c.args = []value{c.arg(1), c.arg(0)}
	return filter(c)
}

// compileRegex returns a regular expression as a literal would be, unless it has flags.
func compileRegex(c *call) value {
	search(c)
	if text, ok := c.arg(0).only(); ok && len(c.args) == 1 {
		return value{name: "/" + text + "/"}
	}
	return value{}
}

// dump writes its first argument to the open file that is the second, or prints it.
func dump(c *call) value {
	file := c.arg(1, "fp", "stream")
	switch {
	case file.kind == fileKind:
		c.put(Append, file, derived(c.arg(0)))
	case file.name == "sys.stdout":
		c.print(c.arg(0))
	}
	return derived(c.arg(0))
}

// saveTo writes its first argument to the file that the second names, unless that is open already.
func saveTo(c *call) value {
	if file := c.arg(1, "fp", "f", "filename"); file.kind != fileKind {
		c.put(Write, file, value{})
	}
	return value{}
}

// openLog opens the file that logging is told to write, if any.
func openLog(c *call) value {
	if file, ok := c.option("filename"); ok {
		mode, _ := c.option("filemode")
		c.openAs(file, cmp.Or(mode.first(), "a"))
	}
	return value{}
}

// newXML returns a document, whose methods are those of the symbol "xmltree".
func newXML(*call) value { return symbolValue("xmltree") }

func parseXML(c *call) value {
	if file := c.path(); file.kind != fileKind {
		c.act(Read, file)
	}
	return newXML(c)
}

// substitute is re.sub, which takes a pattern, a replacement and a text.
func substitute(c *call) value {
	c.mark(c.arg(0), data)
	return derived(c.arg(2), c.arg(1))
}

func fileInput(c *call) value {
	for _, file := range flatten(c.argOr(listOf(c.Args), 0, "files")) {
		c.act(Read, file)
		if c.hasOption("inplace") {
			c.put(Write, file, value{})
		}
	}
	return value{}
}

// makeArchive is shutil.make_archive.
func makeArchive(c *call) value {
	root := c.argOr(textValue("."), 2, "root_dir")
	if base, ok := c.given(3, "base_dir"); ok {
		root = c.divide(value{kind: pathKind, texts: root.texts}, base).at(base.span)
	}
	c.act(ReadTree, root)
	name := c.arg(0, "base_name")
	archive := c.concat(name, c.concat(textValue("."), c.arg(1, "format"))).at(name.span)
	c.put(Write, archive, value{})
	return archive
}

// unpackArchive is shutil.unpack_archive.
func unpackArchive(c *call) value {
	c.act(Read, c.path())
	c.act(Change, c.argOr(textValue("."), 1, "extract_dir"))
	return value{}
}

// copyTree is shutil.copytree, which may be given the patterns of names to leave out.
func copyTree(c *call) value {
	operands := []value{c.path(), c.arg(1, "dst")}
	if ignore, _ := c.option("ignore"); ignore.kind == listKind {
		operands = append(operands, flatten(ignore)...)
	}
	c.act(CopyTree, operands...)
	return operands[1]
}

// pythonGlob is globFiles, where ** spans directories only if that is asked for.
func pythonGlob(c *call) value {
	if c.hasOption("recursive") {
		return globFiles(c)
	}
	return c.globFiles(c.each(c.path(), func(s string) string { return strings.ReplaceAll(s, "**", "*") }))
}

// separatorJoin is a separator's method, which takes the list.
func separatorJoin(c *call) value {
	if c.arg(1).kind != listKind {
		return derived(c.arg(1))
	}
	return joinRest(c)
}

func (p *process) pythonLambda() *function {
	if !p.take("lambda") {
		return nil
	}
	params := p.slice(p.pos, p.seek(p.pos, ":"))
	p.pos = min(params.end+1, p.end)
	return &function{params: params, body: p.expressionBody()}
}

func (l *lexer) pythonToken(byte) bool { return l.pythonString("", false) }

// pythonString reads a string, if one comes next with this prefix.
func (l *lexer) pythonString(prefix string, _ bool) bool {
	start := l.pos + len(prefix)
	c := l.at(start)
	if c != '"' && c != '\'' || len(prefix) > 2 || strings.Trim(prefix, "rbfuRBFU") != "" {
		return false
	}
	q := quoting{kind: stringToken, chars: escapedChars, closer: l.text[start : start+1], oneLine: true}
	if l.at(start+1) == c && l.at(start+2) == c {
		q.closer, q.oneLine = l.text[start:start+3], false
	}
	if strings.ContainsAny(prefix, "rR") {
		q.chars = rawChars
	}
	q.fields = strings.ContainsAny(prefix, "fF")
	q.interpolates = q.fields
	l.string(len(prefix)+len(q.closer), q)
	return true
}
