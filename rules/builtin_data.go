package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/form"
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
	id:     sqlDrop,
	unless: onTestData,
	reason: "DROP deletes a part of the database with its data",
	advice: "Write it as a migration for the user to review, or ask them to run it.",
	forms: []form.Form{
		{Program: "dropdb|pg_dropcluster"},
		{Program: "mysqladmin|mariadb-admin", Operands: "drop"},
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
	id:     "database-reset",
	unless: onTestData,
	ask:    true,
	reason: "it empties the application's database",
	advice: "Apply only the pending migrations.",
	forms: []form.Form{
		{Program: "prisma", Verbs: "migrate reset, db push --force-reset|--accept-data-loss"},
		{Program: "prisma", Sub: "migrate diff", Test: shadowsMainDatabase},
		{Program: "supabase", Verbs: "db reset, migration down, stop --no-backup"},
		{Program: "netlify|ntl", Verbs: "database|db reset"},
		{Program: "pg_restore", Flags: "-c|--clean", Unless: "-f|--file -l|--list"},
		{Program: "mongorestore", Flags: "--drop"},
		{Program: "drizzle-kit", Sub: "push|push:*", Flags: "--force"},
		{Program: "typeorm|typeorm-ts-node-*|mikro-orm", Sub: "schema:drop|schema:fresh|migration:fresh"},
		{Program: "sequelize|sequelize-cli", Sub: "db:drop|db:migrate:undo:all|db:seed:undo:all"},
		{Program: "knex", Sub: "migrate:rollback", Flags: "--all"},
		{Program: "rails|rake", Verbs: `** db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:setup,
			** db:schema:load|db:schema:load:*|db:truncate_all|db:seed:replant|db:fixtures:load, ** db:migrate VERSION=0, !-T|--tasks|-D|--describe|-n`},
		{Program: "django-admin|manage.py", Verbs: "flush|reset_db|reset_schema, migrate * zero"},
		{Program: "alembic|flask", Verbs: "** downgrade base unless --sql"},
		{Program: "artisan|sail|ddev|lando|payload", Verbs: "** migrate:fresh|migrate:reset|migrate:refresh|db:wipe unless --pretend"},
		{Program: "php|console|symfony", Operands: "doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load|d:[ds]:d|d:f:l", Unless: "--append --dump-sql"},
		{Program: "mix", Verbs: "** ecto.drop*|ecto.reset*|ash.reset*|ash.tear_down*, ** ecto.rollback --all"},
		{Program: "dotnet|dotnet-ef", Verbs: "** database drop, ** database update 0"},
		{Program: "diesel|sqlx", Sub: "database|db reset|drop"},
		{Program: "flyway", Operands: "clean"},
		{Program: "liquibase", Operands: "dropAll|drop-all"},
		{Program: "dbmate", Verbs: "drop"},
		{Program: "migrate", Verbs: "drop, down unless [1-9]*"},
		{Program: "phinx|cake", Verbs: "** rollback -t=0|--target=0"},
		{Program: "goose", Verbs: "** reset, ** down-to 0"},
		{Program: "gradle|gradlew", Operands: "flywayClean|*:flywayClean|dropAll|liquibaseDropAll"},
		{Program: "mvn|mvnw", Operands: "flyway:clean|liquibase:dropAll"},
		{Program: "wp", Verbs: "db reset|drop|clean, site empty|delete"},
		{Program: "ddev|lando", Verbs: "wp db reset|drop|clean, delete|destroy unless images"},
		{Program: "drush", Verbs: "sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si"},
		{Program: "atlas", Verbs: "schema clean"},
		{Program: "sea-orm-cli|sea", Verbs: "migrate fresh|reset|refresh"},
		{Program: "hanami|soda|buffalo", Verbs: "drop|reset, db|pop drop|reset"},
		{Program: "ace|adonis", Verbs: "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate"},
		{Program: "db-migrate|graphile-migrate|meteor", Verbs: "reset|db:drop"},
		{Program: "edgedb|gel", Verbs: "database|branch wipe|drop, instance destroy"},
		{Program: "encore|blitz|redwood|rw", Verbs: "db reset, prisma migrate reset"},
		{Program: "bench", Verbs: "** drop-site|reinstall"},
	},
	match: []string{
		"npx prisma migrate reset --force", "supabase db reset", "bundle exec rails db:drop db:create",
		"python3 manage.py flush", "php artisan migrate:fresh --seed", "mix ecto.reset", "./gradlew flywayClean", "wp db reset --yes",
	},
	pass: []string{"npx prisma migrate dev", "rails db:migrate", "python3 manage.py migrate", "alembic downgrade -1", "RAILS_ENV=test rails db:reset"},
}}

func onTestData(c *effect.Command) bool { return c.Is(effect.OnTestData) }

// shadowsMainDatabase reports whether Prisma's shadow database, which it empties, is the application's own.
func shadowsMainDatabase(c *effect.Command) bool {
	url, _ := c.Value("--shadow-database-url")
	return slices.ContainsFunc(c.Vars, func(v effect.Word) bool {
		return url.Place.Holds(v.Place) && form.AnyOf("DATABASE_URL|DIRECT_URL|*PROD*", v.Text)
	})
}
