/** CREATE … CLONE of one object, or of a schema or database with all that the roles can see in it. */

import { createInformationSchema } from '../../catalog/bootstrap.js';
import type { Change } from '../../catalog/change.js';
import type { CloneGuard } from '../../catalog/clone-guards.js';
import { type CatalogObject, isInformationSchema, type Sequence } from '../../catalog/objects.js';
import { columnName, tableName } from '../../catalog/physical.js';
import { isPolicy } from '../../catalog/policies.js';
import { nanosFromMillis } from '../../common/durations.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import { bindMoment } from '../../compiler/binder/sources/tables.js';
import type { Environment } from '../../compiler/environment.js';
import { isTable } from '../../compiler/information-schema/facts.js';
import { nextValues } from '../../compiler/information-schema/statistics.js';
import { requireObject, writtenKeyword } from '../../compiler/object-reference.js';
import { type Sql, sql } from '../../engine/sql.js';
import { temporaryToPermanent, transientToPermanent } from '../../errors/ddl.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import { timeTravelUnavailable } from '../../errors/transactions.js';
import { hasDirectory } from '../../files/locations.js';
import type { CreateObject } from '../../sql/ast/ddl.js';
import type { PointInTime } from '../../sql/ast/query.js';
import { checkFutureOwners, checkMayManage } from '../access/managed.js';
import type { Run } from '../run.js';
import { pointOf } from '../transactions/time-travel.js';
import { Copier } from './copier.js';
import { type Add, isTransient } from './create.js';
import { fieldsFor, type Settings } from './properties.js';

/** What the roles need on the source. */
const PRIVILEGES: Readonly<Record<string, string>> = {
  database: 'USAGE',
  schema: 'USAGE',
  sequence: 'USAGE',
  fileFormat: 'USAGE',
  stage: 'USAGE',
  table: 'SELECT',
  dynamicTable: 'SELECT',
  stream: 'SELECT',
  task: 'OWNERSHIP',
};

const isInternalStage = ({ kind, properties }: CatalogObject): boolean => kind === 'stage' && !properties.URL;

const existedAt = ({ createdAt, droppedAt }: CatalogObject, time: bigint | undefined): boolean =>
  time === undefined
    ? droppedAt === undefined
    : nanosFromMillis(createdAt) <= time && (droppedAt === undefined || nanosFromMillis(droppedAt) > time);

/** Everything that is copied along with an object, each container before its contents. */
function descendants(run: Run, object: CatalogObject, time: bigint | undefined): CatalogObject[] {
  const { rights } = run.resolver;
  const isHeld = (child: CatalogObject): boolean => {
    // Snowflake copies no pipe that reads an internal stage; any other would have to be told which files are old.
    if (child.kind === 'pipe') return false;
    // Otherwise the copy keeps the original policy, whose mapping tables the owner of the copy cannot replace.
    if (isPolicy(child)) return rights.mayApply(child);
    return rights.holds(child, child.kind === 'table' || child.kind === 'task' ? PRIVILEGES[child.kind] : undefined);
  };
  const copied = (child: CatalogObject): boolean =>
    object.kind === 'table' ||
    (existedAt(child, time) && child.session === undefined && !isInformationSchema(child) && isHeld(child));
  return run.catalog
    .contents(object.id)
    .filter(copied)
    .flatMap((child) => [child, ...descendants(run, child, time)]);
}

/** Whoever owns the source, or manages grants, gains no hold on other roles' code by cloning it. */
function guardAgainst(
  { resolver: { rights } }: Run,
  source: CatalogObject,
  originals: readonly CatalogObject[],
): CloneGuard | undefined {
  if (rights.owns(source) || rights.holdsGlobally('MANAGE GRANTS')) return undefined;
  const roles = [...new Set(originals.map(({ owner }) => owner))].filter((owner) => !rights.roles.has(owner));
  return { roles, database: source.kind === 'schema' ? source.parent : undefined };
}

/** A moment of Time Travel, and the rows that each table had then. */
interface Past {
  readonly time: bigint;
  readonly rows: ReadonlyMap<number, Sql>;
}

function pastOf(run: Run, source: CatalogObject, point: PointInTime, env: Environment): Past {
  const { span } = point;
  const moment = bindMoment(point, Scope.root(new Compilation(env)));
  const { time } = pointOf(run.services, source, moment, { env, span });
  if (!existedAt(source, time)) throw timeTravelUnavailable(source.name, span);
  const tables = [source, ...descendants(run, source, time)].filter(isTable);
  return { time, rows: new Map(tables.map((table) => [table.id, env.scanAt(table, moment, span)])) };
}

/** The rows are copied as they are stored: the copy has the same policies. */
function copyRows(change: Change, run: Run, original: CatalogObject, copy: CatalogObject, past?: Past): void {
  if (original.kind !== 'table' || copy.kind !== 'table') return;
  const rows = past ? (past.rows.get(original.id) ?? fail(timeTravelUnavailable(original.name))) : tableName(original);
  change.read.add(original.id);
  change.run(run.fill(copy, sql`SELECT ${original.columns.map(columnName)} FROM ${rows}`));
}

/** Reads what cloning needs from the engine, and returns the step that makes the copy. */
export async function prepareClone(
  statement: CreateObject,
  { source: name, at, withStages }: NonNullable<CreateObject['clone']>,
  settings: Settings,
  run: Run,
): Promise<(add: Add, change: Change, container: CatalogObject) => CatalogObject> {
  const { objectKind, span } = statement;
  const privilege = PRIVILEGES[objectKind];
  if (!privilege) throw unsupported(`CREATE ${writtenKeyword(objectKind)} … CLONE`, span);
  if (at && !['database', 'schema', 'table', 'dynamicTable'].includes(objectKind))
    throw unsupported(`CLONE of a ${objectKind} with Time Travel`, at.span);
  const findSource = (): CatalogObject => {
    const source = requireObject({ objectKind, name, span }, run.env, { action: 'CLONE' });
    run.resolver.rights.require(source, privilege);
    if (isInternalStage(source)) throw unsupported('Cloning internal and temporary stages', span);
    return source;
  };
  const past = at && (await run.compile((env) => pastOf(run, findSource(), at, env)));
  const family = (source: CatalogObject): CatalogObject[] => [
    source,
    ...descendants(run, source, past?.time).filter((child) => withStages || !isInternalStage(child)),
  ];
  const sequences = family(findSource()).filter((object): object is Sequence => object.kind === 'sequence');
  const positions = await run.compile((env) => nextValues(env, sequences));

  return (add, change, container) => {
    const source = findSource();
    const transient = isTransient(statement, container);
    if (source.kind === 'table' && statement.lifetime === 'permanent' && !transient) {
      if (source.session !== undefined) throw temporaryToPermanent();
      if (source.transient) throw transientToPermanent();
    }
    const { rights } = run.resolver;
    const isManaged = source.kind === 'schema' && source.managed;
    if (isManaged ? !rights.owns(source) : settings.MANAGED_ACCESS) checkMayManage(run, source);
    const originals = family(source);
    // Snowflake would copy the files that the directory table lists.
    if (originals.some((original) => isInternalStage(original) && hasDirectory(original)))
      throw unsupported('CLONE of an internal stage with a directory table', span);
    const copier = new Copier(change, originals, positions, guardAgainst(run, source, originals));
    checkFutureOwners(run, source);
    const definition = { ...copier.definition(source), ...fieldsFor(settings, source.properties), transient };
    const clone = add(definition, { id: copier.id(source.id), source });
    copyRows(change, run, source, clone, past);
    if (clone.kind === 'database') createInformationSchema(change, clone);
    for (const original of originals.slice(1)) copyRows(change, run, original, copier.child(original), past);
    return clone;
  };
}
