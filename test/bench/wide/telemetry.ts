import { startMillrace } from '../../harness/instance.ts';
import { BUILD } from '../servers.ts';
import { deploy, type Line, peak, rate, workload } from './bench.ts';
import { startMock } from './mock.ts';

const ROUNDS = 16;
const SCRAPE_MS = 5000;

/** Two clusters take short turns, so that the machine's changing speed falls on both alike. */
export async function* telemetry(): AsyncGenerator<Line> {
  using collector = await startMock();
  const tracing = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_TRACES_SAMPLER: 'parentbased_traceidratio',
    OTEL_TRACES_SAMPLER_ARG: '0.01',
  };
  await using plain = await startMillrace(['cluster'], { METRICS_PORT: '' }, { command: BUILD });
  await using watched = await startMillrace(
    ['cluster'],
    {},
    { command: BUILD, environment: { ...process.env, ...tracing } },
  );
  using _scrapes = setInterval(() => void watched.metrics().catch(console.error), SCRAPE_MS);

  const urls = await Promise.all([plain, watched].map(({ api }) => deploy(api, workload('respond'))));
  for (const url of urls) await peak(url, { warmup: 6 });
  const rates = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    for (const which of round % 2 === 0 ? [0, 1] : [1, 0])
      rates[which] += (await peak(urls[which], { warmup: 0.3, seconds: 2 })).perSecond / ROUNDS;
  }
  yield {
    what: 'Scrapes and 1% of traces, cluster',
    measured: `${rate(rates[1])}; without ${rate(rates[0])}`,
    goal: 'within 5%',
    isMet: rates[1] >= 0.95 * rates[0],
  };
}
