/** Streams and tasks functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const systemCurrentUserTaskName = /* @__PURE__ */ scalar('SYSTEM$CURRENT_USER_TASK_NAME', '', 'string');
export const systemGetPredecessorReturnValue = /* @__PURE__ */ scalar('SYSTEM$GET_PREDECESSOR_RETURN_VALUE', 'v', 'any');
export const systemGetTaskGraphConfig = /* @__PURE__ */ scalar('SYSTEM$GET_TASK_GRAPH_CONFIG', 'v', 'any');
export const systemLastChangeCommitTime = /* @__PURE__ */ scalar('SYSTEM$LAST_CHANGE_COMMIT_TIME', 'V', 'any');
export const systemPipeStatus = /* @__PURE__ */ scalar('SYSTEM$PIPE_STATUS', 'V', 'any');
export const systemSetReturnValue = /* @__PURE__ */ scalar('SYSTEM$SET_RETURN_VALUE', 'C', 'any');
export const systemStreamGetTableTimestamp = /* @__PURE__ */ scalar('SYSTEM$STREAM_GET_TABLE_TIMESTAMP', 'V', 'any');
export const systemStreamHasData = /* @__PURE__ */ scalar('SYSTEM$STREAM_HAS_DATA', 'V', 'any');
export const systemTaskDependentsEnable = /* @__PURE__ */ scalar('SYSTEM$TASK_DEPENDENTS_ENABLE', 'V', 'any');
export const systemTaskRuntimeInfo = /* @__PURE__ */ scalar('SYSTEM$TASK_RUNTIME_INFO', 'V', 'any');
export const systemUserTaskCancelOngoingExecutions = /* @__PURE__ */ scalar('SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS', 'V', 'any');
