/** Opens the warehouse that a command works on. */

import { InvalidArgumentError, Option } from 'commander';
import type { Connection } from '../connection/connection.js';
import { printable } from '../dataframe/output/text-table.js';
import { openInstance as open } from '../server/open-instance.js';
import type { Instance, InstanceOptions } from '../warehouse/instance.js';

export interface TargetOptions {
  readonly data?: string;
  readonly mapStage?: InstanceOptions['externalStages'];
  readonly connection?: string;
}

export const dataOption = (): Option => new Option('--data <dir>', 'keep the warehouse in this folder, not in memory');

function addMapping(text: string, earlier: InstanceOptions['externalStages']): InstanceOptions['externalStages'] {
  const [, url, dir] = /^(\w+:\/\/[^=]+)=(.+)$/.exec(text) ?? [];
  if (!url || !dir) throw new InvalidArgumentError('Write it as s3://bucket=folder.');
  return { ...earlier, [url]: dir };
}

export const mapStageOption = (): Option =>
  new Option('--map-stage <url=dir>', 'let a folder stand in for cloud storage; may be repeated').argParser(addMapping);

export const connectionOption = (): Option =>
  new Option('--connection <name>', 'work on this account of connections.toml').conflicts('data');

export const openInstance = ({ mapStage, data }: TargetOptions, options: InstanceOptions = {}): Promise<Instance> =>
  open({ dir: data, externalStages: mapStage, onNotice: (message) => console.error(printable(message)), ...options });

export async function withConnection(
  target: TargetOptions,
  work: (connection: Connection) => Promise<void>,
): Promise<void> {
  if (target.connection !== undefined) {
    const { openConnection } = await import('../dataframe/remote/connect.js');
    const connection = await openConnection({ connectionName: target.connection });
    return work(connection).finally(() => connection.close());
  }
  const instance = await openInstance(target);
  try {
    await work(instance.connect({ localFiles: true }));
    await instance.services.scheduler.finishRequested();
  } finally {
    await instance.close();
  }
}
