package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

const (
	sqlDrop      = "sql-drop"
	sqlTruncate  = "sql-truncate"
	sqlDeleteAll = "sql-delete-all"
	sqlUpdateAll = "sql-update-all"
	redisFlush   = "redis-flush"
	mongoDrop    = "mongo-drop"
)

var dataRules = []rule{{
	id:          sqlDrop,
	sparesTests: true,
	reason:      "DROP deletes a part of the database with its data",
	advice:      "Write it as a migration for the user to review, or ask them to run it.",
	forms: []form{
		{program: "dropdb|pg_dropcluster"},
		{program: "mysqladmin|mariadb-admin", operands: "drop"},
	},
	match: []string{
		"psql -c 'drop table orders'", "echo 'SELECT 1; DROP DATABASE shop' | mysql",
		"sqlite3 app.db 'ALTER TABLE users DROP COLUMN email'", "dropdb shop", "mysqladmin -u root drop shop",
	},
	pass: []string{
		`psql -c "SELECT 'DROP TABLE orders' -- DROP TABLE orders"`,
		"psql -c 'ALTER TABLE users ALTER email DROP NOT NULL'", "grep -r 'DROP TABLE' migrations",
	},
}, {
	id:     sqlTruncate,
	reason: "TRUNCATE deletes every row of a table",
	advice: "Delete only the rows that you mean, with a WHERE, or ask the user.",
	match:  []string{"psql -c 'TRUNCATE orders'", "mysql -e 'truncate table orders'"},
	pass:   []string{"mysql -e 'SELECT TRUNCATE(price, 2) FROM orders'", "truncate -s 0 app.log"},
}, {
	id:     sqlDeleteAll,
	reason: "DELETE with no WHERE deletes every row of a table",
	advice: "Add a WHERE that picks the rows that you mean.",
	match:  []string{"psql -c 'DELETE FROM orders'", "sqlite3 app.db 'delete from orders where 1=1;'"},
	pass:   []string{"psql -c 'DELETE FROM orders WHERE id = 7'", "psql -c 'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)'"},
}, {
	id:     sqlUpdateAll,
	ask:    true,
	reason: "UPDATE with no WHERE overwrites every row of a table",
	advice: "Add a WHERE that picks the rows that you mean.",
	match:  []string{"psql -c 'UPDATE members SET email = NULL'", "sqlite3 app.db 'update orders set paid = 1 where true'"},
	pass:   []string{"psql -c 'UPDATE members SET email = NULL WHERE id = 7'", "psql -c 'SELECT * FROM jobs FOR UPDATE'"},
}, {
	id:     redisFlush,
	reason: "it deletes every key of the database",
	advice: "Delete only the keys that you mean, with DEL.",
	match:  []string{"redis-cli FLUSHALL", "redis-cli -n 2 flushdb async"},
	pass:   []string{"redis-cli GET flushall"},
}, {
	id:     mongoDrop,
	reason: "it deletes a database, a collection or all of its documents",
	advice: "Give deleteMany a filter that picks the documents that you mean, or ask the user.",
	match:  []string{"mongosh shop --eval 'db.dropDatabase()'", "mongosh --eval 'db.orders.deleteMany({})'"},
	pass:   []string{"mongosh --eval 'db.orders.deleteMany({test: true})'", `mongosh --eval 'db.log.find({op: "a.drop()"})'`},
}, {
	id:          "database-reset",
	sparesTests: true,
	ask:         true,
	reason:      "it empties the application's database",
	advice:      "Apply only the pending migrations.",
	forms: []form{
		{program: "prisma", verbs: "migrate reset, db push --force-reset|--accept-data-loss"},
		{program: "prisma", sub: "migrate diff", test: shadowsMainDatabase},
		{program: "supabase", verbs: "db reset, migration down, stop --no-backup"},
		{program: "netlify|ntl", verbs: "database|db reset"},
		{program: "pg_restore", flags: "-c|--clean", unless: "-f|--file -l|--list"},
		{program: "mongorestore", flags: "--drop"},
		{program: "drizzle-kit", sub: "push|push:*", flags: "--force"},
		{program: "typeorm|typeorm-ts-node-*|mikro-orm", sub: "schema:drop|schema:fresh|migration:fresh"},
		{program: "sequelize|sequelize-cli", sub: "db:drop|db:migrate:undo:all|db:seed:undo:all"},
		{program: "knex", sub: "migrate:rollback", flags: "--all"},
		{program: "rails|rake", verbs: `** db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:setup,
			** db:schema:load|db:schema:load:*|db:truncate_all|db:seed:replant|db:fixtures:load, ** db:migrate VERSION=0, !-T|--tasks|-D|--describe|-n`},
		{program: "django-admin|manage.py", verbs: "flush|reset_db|reset_schema, migrate * zero"},
		{program: "alembic|flask", verbs: "** downgrade base unless --sql"},
		{program: "artisan|sail|ddev|lando", verbs: "** migrate:fresh|migrate:reset|migrate:refresh|db:wipe unless --pretend"},
		{program: "php|console|symfony", operands: "doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:[ds]:d|d:f:l", unless: "--append --dump-sql"},
		{program: "mix", verbs: "** ecto.drop*|ecto.reset*|ash.reset*|ash.tear_down*, ** ecto.rollback --all"},
		{program: "dotnet", verbs: "ef database drop, ef database update 0"},
		{program: "dotnet-ef", verbs: "database drop, database update 0"},
		{program: "diesel|sqlx", sub: "database|db reset|drop"},
		{program: "flyway", operands: "clean"},
		{program: "liquibase", operands: "dropAll|drop-all"},
		{program: "dbmate|migrate", verbs: "drop, down -all"},
		{program: "goose", verbs: "** reset, ** down-to 0"},
		{program: "gradle|gradlew", operands: "flywayClean|*:flywayClean|dropAll|liquibaseDropAll"},
		{program: "mvn|mvnw", operands: "flyway:clean|liquibase:dropAll"},
		{program: "wp", verbs: "db reset|drop|clean, site empty|delete"},
		{program: "ddev|lando", verbs: "wp db reset|drop|clean, delete|destroy unless images"},
		{program: "drush", verbs: "sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si"},
		{program: "atlas", verbs: "schema clean"},
		{program: "sea-orm-cli|sea", verbs: "migrate fresh|reset|refresh"},
		{program: "hanami|soda|buffalo", verbs: "drop|reset, db|pop drop|reset"},
		{program: "ace|adonis", verbs: "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate"},
		{program: "payload", verbs: "migrate:fresh|migrate:reset|migrate:refresh"},
		{program: "db-migrate|graphile-migrate|meteor", verbs: "reset|db:drop"},
		{program: "edgedb|gel", verbs: "database|branch wipe|drop, instance destroy"},
		{program: "encore|blitz", verbs: "db reset, prisma migrate reset"},
		{program: "bench", verbs: "** drop-site|reinstall"},
	},
	match: []string{
		"npx prisma migrate reset --force", "supabase db reset", "bundle exec rails db:drop db:create",
		"python3 manage.py flush", "php artisan migrate:fresh --seed", "mix ecto.reset", "./gradlew flywayClean", "wp db reset --yes",
	},
	pass: []string{"npx prisma migrate dev", "rails db:migrate", "python3 manage.py migrate", "alembic downgrade -1", "RAILS_ENV=test rails db:reset"},
}}

// shadowsMainDatabase reports whether Prisma's shadow database, which it empties, is the application's own.
func shadowsMainDatabase(c *effect.Command) bool {
	url, _ := c.Value("--shadow-database-url")
	return slices.ContainsFunc(c.Vars, func(v effect.Word) bool {
		return url.Place.Holds(v.Place) && anyOf("DATABASE_URL|DIRECT_URL|*PROD*", v.Text)
	})
}
