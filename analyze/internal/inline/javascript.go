package inline

import (
	"path"
	"strings"
)

// JavaScript is the language of Node, Deno and Bun, TypeScript included.
var JavaScript = &Language{
	program: "node", tables: [][]entry{commonMethods, javaScriptLibrary}, canonical: canonicalJS,
	comments: []comment{{"//", "\n"}, {"/*", "*/"}},
	quotes:   []quoting{doubleQuotes, singleQuotes, {kind: stringToken, chars: escapedChars, closer: "`", interpolates: true}},
	embeds:   []string{"${"}, nameBytes: "$", leaders: ".?:|&+",
	defines: "function", dot: ".", declarators: []string{"const", "let", "var"}, keyMarks: []string{":"},
	imports: (*process).javaScriptImports, lambda: (*process).arrowFunction,
	regexes: true, strictRegexes: true, functionValues: true, taggedStrings: true, closures: true,
}

// javaScriptLibrary has its names as [canonicalJS] spells them.
var javaScriptLibrary = []entry{
	{names: "fs.open", run: open},
	{names: "fs.readFile fs.readJson fs.createReadStream Deno.readTextFile Deno.readFile", run: readFile},
	{names: "Bun.file", run: newPath},
	{names: "path.text path.json path.bytes path.arrayBuffer path.stream", run: readFile},
	{names: "fs.writeFile fs.writeJson fs.outputFile Bun.write path.write Deno.writeTextFile Deno.writeFile", run: writeFile, op: Write},
	{names: "fs.appendFile", run: writeFile, op: Append},
	{names: "fs.truncate fs.createWriteStream Deno.create Deno.truncate", run: access, op: Write},
	{names: "fs.chmod fs.chown fs.utimes Deno.chmod", run: access, op: Change},
	{names: "fs.mkdir fs.ensureDir Deno.mkdir", run: access, op: Mkdir},
	{names: "fs.unlink fs.rm fs.rmdir Deno.remove path.delete path.unlink", run: nodeDelete, op: Delete},
	{names: "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf del del.sync del.delete", run: access, op: DeleteTree},
	{names: "fs.copyFile fs.cp Deno.copyFile", run: transfer, op: Copy},
	{names: "fs.copy", run: transfer, op: CopyTree},
	{names: "fs.rename fs.move Deno.rename", run: transfer, op: Move},
	{names: "fs.symlink fs.link Deno.symlink", run: transfer, op: Link},
	{names: "process.chdir Deno.chdir", run: access, op: Chdir},
	{names: "dotenv.config dotenv.configDotenv =dotenv/config process.loadEnvFile", run: loadEnv},

	{names: "fs.glob glob glob.sync glob.glob fast-glob fast-glob.sync", run: globFiles},
	{names: "fs.readdir", run: listNames},
	{names: "fs.opendir Deno.readDir", run: listPaths},

	{names: "nodePath.join", run: joinPaths},
	{names: "nodePath.resolve", run: resolvePaths},
	{names: "fs.stat fs.lstat", run: statPath},
	{names: "nodePath.dirname =path.parentPath =path.path", run: parent},
	{names: "nodePath.basename =path.name", run: baseName},
	{names: "nodePath.extname", run: extension},
	{names: "=text.name", run: fileName},
	{names: "fs.realpath", run: absolute},
	{names: "os.homedir", run: homeDir},
	{names: "process.cwd Deno.cwd", run: currentDir},
	{names: "os.tmpdir", run: tempDir},
	{names: "fs.mkdtemp", run: tempSuffix},
	{names: "Deno.makeTempDir Deno.makeTempFile", run: tempName},
	{names: "URL", run: relativeURL},

	{names: "=__filename =import.meta.url =import.meta.filename =import.meta.path", run: scriptFile},
	{names: "=__dirname =import.meta.dirname =import.meta.dir", run: scriptDir},
	{names: "=process.argv =Bun.argv", run: nodeArguments},
	{names: "=process.execPath", run: interpreter},
	{names: "=process.stdin =Bun.stdin", run: stdin},
	{names: "stdin.text", run: readStdin},
	{names: "=process.env =Bun.env =Deno.env =import.meta.env", run: environment},
	{names: "environ.get", run: getenv},
	{names: "require import", run: require},

	{names: "child_process.exec Bun.$ bun.$ zx.$ execa.$ $ execa.execaCommand shelljs.exec", run: spawn, op: Shell},
	{names: "child_process.spawn child_process.execFile Bun.spawn bun.spawn Deno.Command Deno.run execa execa.execa", run: spawn},
	{names: "eval Function vm.runInThisContext vm.runInNewContext", run: eval},
	{names: "fetch http.get https.get http.request https.request axios axios.get axios.request", run: anyRequest},
	{names: "axios.post got.post", run: postRequest},
	{names: "axios.delete got.delete ky.delete superagent.delete", run: deleteRequest},
	{names: `axios.create aws.Client aws-sdk.S3 @supabase/supabase-js.createClient @google-cloud/storage.Storage @octokit/rest.Octokit
		firebase-admin.firestore firebase-admin/firestore.getFirestore @pinecone-database/pinecone.Pinecone`, run: newClient},
	{names: "aws.DeleteCommand", run: deleteCommand},
	{names: "@vercel/blob.del", run: deleteHosted},
	{names: "postgres @neondatabase/serverless.neon", run: newSQLTag},
	{names: "better-sqlite3 sqlite3.Database sqlite.DatabaseSync bun:sqlite.Database", run: openDatabase, op: Connect},
	{names: "sql Bun.sql bun.sql @vercel/postgres.sql", run: query},

	{names: "console.log console.info console.warn console.error console.dir console.table process.stdout.write process.stderr.write", run: printOut},
	{names: "String Set require.resolve util.promisify url.fileURLToPath nodePath.normalize Array.from Object.values Promise.all Buffer.from drizzle-orm.sql", run: same},
	{names: "JSON.stringify util.inspect Object.fromEntries environ.toObject", run: holdArguments},
	{names: "Object.entries", run: pairs},
	{names: "Object.keys", run: keys},
	{names: "text.replace", run: replaceFirst},
	{names: "RegExp Boolean", run: search},
}

// canonicalJS gives one spelling to the many that a function of Node has. The
// path module is nodePath, as "path" starts the methods of a path object.
func canonicalJS(name string) string {
	name = strings.TrimPrefix(name, "node:")
	switch name {
	case "fs/promises", "fs.promises", "fs-extra", "graceful-fs":
		return "fs"
	case "path", "path/posix", "nodePath.posix":
		return "nodePath"
	}
	if strings.HasPrefix(name, "@aws-sdk/") { // it has a class for each service and for each of its operations
		switch _, class, _ := strings.Cut(name, "."); {
		case strings.HasSuffix(class, "Client"):
			return "aws.Client"
		case strings.HasSuffix(class, "Command") && isDeletingMethod(class):
			return "aws.DeleteCommand"
		}
	}
	name = strings.TrimPrefix(name, "globalThis.")
	return strings.TrimSuffix(strings.TrimSuffix(name, "Sync"), ".default")
}

// require returns a module. One that is named by a path is a file that is read.
func require(c *call) value {
	file := c.arg(0)
	name := file.first()
	switch {
	case strings.HasPrefix(name, "/"), strings.HasPrefix(name, "."):
		c.act(Read, c.combine(scriptDir(c), file, resolvePath).at(file.span))
	case !hasHole(name):
		return c.symbol(name, c.pos-1)
	}
	return value{}
}

// relativeURL is new URL(name, base), where the base is a file.
func relativeURL(c *call) value {
	base, ok := c.given(1)
	if !ok {
		return c.arg(0)
	}
	return c.combine(c.each(base, path.Dir), c.arg(0), resolvePath)
}

// nodeDelete takes options that are not known to ask for a whole tree.
func nodeDelete(c *call) value {
	if _, given := c.option("recursive"); !given && len(c.args) > 1 && c.arg(1).kind == unknownKind {
		c.op = DeleteTree
	}
	return access(c)
}

// statPath returns a file's status as its path, of which the kind can be asked.
func statPath(c *call) value {
	file := c.arg(0)
	file.kind = pathKind
	c.unlisted(value{}, c.rest())
	return file
}

func nodeArguments(c *call) value {
	if c.source.File == "" {
		return c.argumentsAfter("node")
	}
	return c.argumentsAfter("node", c.script())
}

func (p *process) arrowFunction() *function {
	if p.textAt(p.after(p.pos)) != "=>" {
		return nil
	}
	f := &function{params: p.slice(p.pos, p.pos+1)}
	if p.kind() == parenToken {
		f.params = p.slice(p.pos+1, p.after(p.pos)-1)
	}
	p.pos = p.after(p.pos) + 1
	if p.kind() == braceToken {
		f.body = p.inside()
	} else {
		f.body = p.expressionBody()
	}
	return f
}
