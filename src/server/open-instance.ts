/** Opens a warehouse whose procedures can connect back to it. Until then, none of the warehouse's code is loaded. */

import type { Instance, InstanceOptions } from '../warehouse/instance.js';

export async function openInstance(options: InstanceOptions): Promise<Instance> {
  // DuckDB opens on another thread while the rest of the code loads.
  const { Engine } = await import('../engine/engine.js');
  const opening = Engine.open(options);
  const [{ Instance }, { servingProcedures }] = await Promise.all([
    import('../warehouse/instance.js'),
    import('./procedure-protocol.js'),
    opening,
  ]);
  return servingProcedures(await Instance.open(options, opening));
}
