// Loads the JSON file named first, with the options that follow as JSON, into the dataset `ours`.
import { connect } from '../../../dist/index.js';
import { files, pipeline } from '../../../dist/loader.js';

const [path, options] = process.argv.slice(2);
const session = await connect();
try {
  await pipeline(session, { name: 'shop', dataset: 'ours' }).run(
    files(path, { name: 'Shop Orders', ...JSON.parse(options) }),
  );
} finally {
  await session.close();
}
