// A procedure that loads an issue tracker's API. It keeps its cursor in the warehouse, so each call takes only the changes.
import { sproc } from 'quinzee';
import { formatSummary, pipeline, rest } from 'quinzee/loader';

export const loadIssues = sproc(
  {
    name: 'load_issues',
    args: ['string'],
    returns: 'string',
    permanent: true,
    externalAccessIntegrations: ['tracker'],
  },
  async (session, baseUrl) => {
    const tracker = rest({
      name: 'tracker',
      baseUrl,
      resources: [
        {
          name: 'issues',
          params: { updatedSince: '{since}' },
          records: 'issues',
          paging: { type: 'offset', param: 'startAt', limitParam: 'maxResults', limit: 50, total: 'total' },
          disposition: 'merge',
          primaryKey: 'key',
          incremental: { cursor: 'fields.updated' },
        },
      ],
    });
    return formatSummary(await pipeline(session, { name: 'tracker', dataset: 'tracker' }).run(tracker));
  },
);
