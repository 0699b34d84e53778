export { ApiModule } from './api/api.module.ts';
export { Importer } from './api/workflows/importer.ts';
export { GatewayModule } from './gateway.module.ts';
export { createGateway, type Gateway } from './gateway.ts';
export { proxyTrust } from './senders.ts';
