import "reflect-metadata";
import { AsyncLocalStorage } from "node:async_hooks";
import type { PoolConfig } from "pg";
import { DataSource, MigrationExecutor, type EntityManager, type EntityTarget, type ObjectLiteral } from "typeorm";
import { UserError } from "../domain/errors.js";
import * as entities from "../entities/index.js";
import { EmbeddedPostgres } from "./embedded.js";
import { migrations } from "./migrations/index.js";
import { PreparingClient } from "./preparing-client.js";
import { Turns } from "./turns.js";

export interface DatabaseSettings {
  dataDir: string;
  /** A PostgreSQL server; null for the embedded database in `dataDir`. */
  databaseUrl: string | null;
}

interface Transaction {
  manager: EntityManager;
  open: boolean;
  afterCommit: (() => void)[];
}

const MIGRATION_LOCK = 0x17e3;
/** Writing a batch of large rows as JSON must not hold up other requests. */
const INSERT_BATCH = 500;

/** Each end must notice that the other's machine has gone, or a query would hang and a course stay locked for hours. */
const SERVER_POOL: PoolConfig = {
  Client: PreparingClient,
  maxLifetimeSeconds: 60,
  connectionTimeoutMillis: 30_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 15_000,
  // On tables that have just grown, a wild estimate has the server spend longer compiling a query than running it.
  onConnect: (client) =>
    client.query(`SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
      SET jit = off; SET default_transaction_isolation = 'read committed'`),
};

export class Database {
  private readonly transactions = new AsyncLocalStorage<Transaction>();
  private readonly underWay = new Set<Promise<unknown>>();
  /** One holds the lock, and the next stands ready in the database to take it over. */
  private readonly turns = new Turns<string>(2);
  private closing = false;

  private constructor(
    readonly source: DataSource,
    readonly embedded: EmbeddedPostgres | null,
  ) {}

  static async open({ dataDir, databaseUrl }: DatabaseSettings): Promise<Database> {
    const embedded = databaseUrl === null ? await EmbeddedPostgres.start(dataDir) : null;
    const source = new DataSource({
      type: "postgres",
      url: databaseUrl ?? undefined,
      extra: embedded?.poolConfig ?? SERVER_POOL,
      entities: Object.values(entities).filter((entity) => typeof entity === "function"),
      migrations,
      installExtensions: false,
      // Brackets each condition, so that an OR in one cannot reach past a caller's scope.
      isolateWhereStatements: true,
    });
    try {
      await source.initialize();
    } catch (error) {
      await embedded?.close();
      if (embedded) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      throw new UserError("DATABASE_UNREACHABLE", `Cannot reach the database in DATABASE_URL: ${message || code}.`);
    }
    return new Database(source, embedded);
  }

  /**
   * The open transaction's manager, or else the pool's. The embedded pool has one connection, so code that went to the
   * pool from inside a transaction would wait for itself.
   */
  get manager(): EntityManager {
    if (this.closing) throw new Error("Connection terminated, since this process is stopping.");
    return this.current?.manager ?? this.source.manager;
  }

  /** Runs `work` all or nothing. Inside another transaction it joins that one. */
  async transaction<T>(work: () => Promise<T>, isolation?: "REPEATABLE READ"): Promise<T> {
    if (this.current) return work();
    const afterCommit: (() => void)[] = [];
    const inside = async (manager: EntityManager): Promise<T> => {
      const transaction = { manager, open: true, afterCommit };
      try {
        return await this.transactions.run(transaction, work);
      } finally {
        transaction.open = false;
      }
    };
    const running = isolation ? this.manager.transaction(isolation, inside) : this.manager.transaction(inside);
    this.underWay.add(running);
    const result = await running.finally(() => this.underWay.delete(running));
    for (const action of afterCommit) action();
    return result;
  }

  /**
   * For transactions that begin by taking the same lock. They wait here, since each that waited in the database would
   * hold a connection, and ten of them would leave none for anybody's reads.
   */
  transactionInTurn<T>(lock: string, work: () => Promise<T>): Promise<T> {
    return this.current ? work() : this.turns.take(lock, () => this.transaction(work));
  }

  afterCommit(action: () => void): void {
    if (this.current) this.current.afterCommit.push(action);
    else action();
  }

  /** Columns are named as the entities' properties, so raw rows have an entity's shape. */
  async query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    const joined = this.manager.queryRunner;
    const runner = joined ?? this.source.createQueryRunner();
    try {
      return (await runner.query(sql, parameters, true)).records as Row[];
    } finally {
      if (!joined) await runner.release();
    }
  }

  /** Inserts rows that all have the same properties, a batch to a statement, and returns them as stored, in order. */
  insert<Row extends ObjectLiteral>(entity: EntityTarget<Row>, rows: Partial<Row>[]): Promise<Row[]> {
    return this.insertMany(entity, rows, "*") as Promise<Row[]>;
  }

  /** The same for rows that are many or large, of which no more than one column is wanted back. */
  async insertMany<Row extends ObjectLiteral, Column extends keyof Row & string = never>(
    entity: EntityTarget<Row>,
    rows: Partial<Row>[],
    returning?: Column | "*",
  ): Promise<Pick<Row, Column>[]> {
    if (rows.length === 0) return [];
    const table = `"${this.source.getMetadata(entity).tableName}"`;
    const columns = Object.keys(rows[0]).map((name) => `"${name}"`);
    const sql = `INSERT INTO ${table} (${columns})
      SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1) ${returning ? `RETURNING ${returning}` : ""}`;
    const stored: Row[] = [];
    for (let start = 0; start < rows.length; start += INSERT_BATCH) {
      stored.push(...(await this.query<Row>(sql, [JSON.stringify(rows.slice(start, start + INSERT_BATCH))])));
    }
    return stored;
  }

  /** Brings the schema up to date. Processes that start together take turns. */
  async migrate(): Promise<void> {
    await this.transaction(async () => {
      await this.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
      const executor = this.migrationExecutor();
      const known = new Set(migrations.map((migration) => migration.name));
      if ((await executor.getExecutedMigrations()).some(({ name }) => !known.has(name))) {
        throw new UserError("DATABASE_TOO_NEW", "A newer Itemwise has upgraded this database. Upgrade this one too.");
      }
      await executor.executePendingMigrations();
    });
  }

  migrationExecutor(): MigrationExecutor {
    return new MigrationExecutor(this.source, this.manager.queryRunner);
  }

  /** The embedded database has no background processes to do this. A table at a time, so that requests get turns. */
  async maintain(): Promise<void> {
    if (!this.embedded) return;
    const tables = await this.query<{ name: string }>("SELECT relid::regclass::text AS name FROM pg_stat_user_tables");
    for (const { name } of tables) await this.query(`VACUUM (ANALYZE) ${name}`);
    await this.query("CHECKPOINT");
  }

  /** Until a table that has doubled is analysed, queries are planned as if it were small. A server takes a minute. */
  async analyzeGrownTables(): Promise<void> {
    const grown = await this.query<{ name: string }>(
      `SELECT oid::regclass::text AS name FROM pg_class
       WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
         AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 20`,
    );
    for (const { name } of grown) await this.query(`ANALYZE (SKIP_LOCKED) ${name}`);
  }

  /** Open transactions end first. TypeORM would hand their connections on as they are, for another to commit half. */
  async close(): Promise<void> {
    this.closing = true;
    await Promise.allSettled(this.underWay);
    await this.source.destroy();
    await this.embedded?.close();
  }

  private get current(): Transaction | undefined {
    const transaction = this.transactions.getStore();
    return transaction?.open ? transaction : undefined;
  }
}
