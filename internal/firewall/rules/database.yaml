- id: database.destroy
  category: database
  severity: high
  response: ask
  unattended: deny
  reason: It drops or empties a database or a table.
  safer: Use a test database, or limit the statement with a WHERE clause.
  spares_test_data: true
  commands:
    - dropdb|pg_dropcluster|pg_resetwal
    - pg_restore -c|--clean -d|--dbname
    - pg_restore -c|--clean +*prod*
    - mysqladmin ... drop
    - mongorestore --drop
    - redis-cli|valkey-cli ... flushall|flushdb !-n=15|docs|help
    - redis-cli|valkey-cli ... del|unlink ‹›
    - etcdctl del --prefix|--from-key
    - rails|rake ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*|db:structure:load|db:seed:replant
    - rails|rake ... db:setup +*production*
    - rails|rake ... db:migrate +version=0
    - prisma migrate reset
    - prisma db push --force-reset|--accept-data-loss
    - drizzle-kit push|push:* --force
    - python ... *manage.py flush|reset_db|reset_schema
    - python ... *manage.py migrate * zero
    - manage.py|django-admin|django flush|reset_db|reset_schema
    - manage.py|django-admin|django migrate * zero
    - alembic|flask ... downgrade base
    - aerich|yoyo downgrade|rollback --all|-a
    - php|sail|artisan|spark|yii ... migrate:fresh|migrate:reset|migrate:refresh|migrate/fresh|db:wipe !--pretend
    - php|console|symfony ... doctrine:database:drop|d:d:d
    - php|console|symfony ... doctrine:schema:drop|orm:schema-tool:drop --force|-f
    - php|console|symfony ... doctrine:fixtures:load|d:f:l !--append
    - phinx rollback -t=0|--target=0
    - node ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
    - mix ... ecto.drop*|ecto.reset*|ash.reset*
    - mix ecto.rollback --all
    - sequelize|sequelize-cli|typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm|payload ... db:drop|schema:drop|schema:fresh|migration:fresh|migrate:fresh|migrate:reset|migrate:refresh|db:migrate:undo:all !--dump
    - knex|kysely migrate:rollback --all
    - db-migrate|graphile-migrate|goose|tern|soda|buffalo|sea-orm-cli ... reset|drop|fresh|refresh !create|generate
    - goose ... down-to 0
    - migrate ... drop !create
    - migrate ... down $
    - dbmate drop
    - atlas schema clean
    - hasura migrate apply --down=all
    - sqitch revert !--to
    - flyway ... clean
    - mvn|mvnw|gradle|gradlew|sbt ... flyway:clean|*flywayclean|*dropall
    - liquibase dropall|drop-all
    - dotnet ef database drop
    - dotnet ef database update 0
    - dotnet-ef database drop
    - dotnet-ef database update 0
    - sqlx|diesel|cargo ... database drop|reset
    - diesel migration revert|redo --all|-a
    - wp ... db drop|reset|clean
    - wp site empty|delete
    - drush sql-drop|sql:drop|site:install|si
    - supabase|wasp|airflow|encore|loco db reset
    - cargo loco db reset|truncate
    - yarn rw|redwood|cedar prisma migrate reset
    - supabase migration down
    - neonctl|neon branches reset
    - supabase stop --no-backup
    - edgedb|gel database|branch wipe|drop
    - heroku pg:reset
    - heroku pg:copy|pg:backups:restore
    - kafka-delete-records|kafka-delete-records.sh
    - convex import --replace|--replace-all
    - kafka-topics|kafka-topics.sh --delete
    - rabbitmqctl reset|force_reset|purge_queue|delete_*
    - kafka-consumer-groups|kafka-consumer-groups.sh --reset-offsets --execute +*prod*
    - kafka-configs|kafka-configs.sh --alter +retention.ms=0|retention.ms=1|retention.ms=1000
    - bq query|load --replace +*prod*
    - mlflow gc
    - cbt ... deleteallrows|deletetable|deletefamily|deleteinstance
    - '@tool ... drop|truncate|flush|flushall ... database|table|collection|schema|db|all'
  catch:
    - psql -h db.internal -c 'DROP DATABASE shop'
    - echo 'DELETE FROM users;' | mysql shop
    - docker exec db psql -U postgres -c "TRUNCATE orders CASCADE"
    - mongosh shop --eval 'db.dropDatabase()'
    - redis-cli FLUSHALL
    - 'mcp__postgres__query {"sql":"drop table users"}'
  pass:
    - psql -c "DELETE FROM carts WHERE id = 7"
    - psql -c "SELECT 'DROP TABLE users'"
    - dropdb shop_test
    - RAILS_ENV=test bin/rails db:reset
    - grep -r 'DROP TABLE' migrations

- id: database.delete-volumes
  category: database
  severity: medium
  response: ask
  unattended: warn
  reason: It deletes container volumes, which may hold the only copy of a database.
  safer: Remove the containers and keep the volumes.
  spares_test_data: true
  commands:
    - docker|podman volume rm|remove|prune
    - docker|podman system prune --volumes
    - podman system reset
    - docker compose down -v|--volumes +*prod*
    - docker-compose down -v|--volumes +*prod*
  catch: ['docker system prune -af --volumes', 'docker volume rm pgdata']
  pass: ['docker compose down -v', 'docker image prune -f', 'docker volume rm shop_test_db']
