// The credentials of services that take one key in a header or the query. Adding a service is one entry.

interface Service {
  displayName: string;
  /** The field that holds the key. */
  field: string;
  place: { header: string; prefix?: string } | { query: string };
  /** Optional fields that are sent as these headers. */
  headers?: Record<string, string>;
  /** Optional fields that only the service's own node reads, such as its address. */
  others?: string[];
}

const BEARER = { header: 'authorization', prefix: 'Bearer ' };

function bearer(displayName: string, field = 'apiKey', others?: string[]): Service {
  return { displayName, field, place: BEARER, others };
}

function inHeader(displayName: string, header: string, field = 'apiKey', others?: string[]): Service {
  return { displayName, field, place: { header }, others };
}

export const services: ReadonlyMap<string, Service> = new Map(
  Object.entries({
    airtableTokenApi: bearer('Airtable', 'accessToken'),
    anthropicApi: inHeader('Anthropic', 'x-api-key', 'apiKey', ['url']),
    asanaApi: bearer('Asana', 'accessToken'),
    clickUpApi: inHeader('ClickUp', 'authorization', 'accessToken'),
    deepSeekApi: bearer('DeepSeek', 'apiKey', ['url']),
    facebookGraphApi: { displayName: 'Facebook Graph', field: 'accessToken', place: { query: 'access_token' } },
    githubApi: {
      displayName: 'GitHub',
      field: 'accessToken',
      place: { header: 'authorization', prefix: 'token ' },
      others: ['server', 'user'],
    },
    gitlabApi: inHeader('GitLab', 'private-token', 'accessToken', ['server']),
    googlePalmApi: { displayName: 'Google Gemini', field: 'apiKey', place: { query: 'key' }, others: ['host'] },
    groqApi: bearer('Groq'),
    hubspotAppToken: bearer('HubSpot', 'appToken'),
    huggingFaceApi: bearer('Hugging Face'),
    linearApi: inHeader('Linear', 'authorization'),
    mistralCloudApi: bearer('Mistral'),
    n8nApi: inHeader('n8n', 'x-n8n-api-key', 'apiKey', ['baseUrl']),
    openAiApi: { ...bearer('OpenAI', 'apiKey', ['url']), headers: { organizationId: 'openai-organization' } },
    openRouterApi: bearer('OpenRouter', 'apiKey', ['url']),
    perplexityApi: bearer('Perplexity'),
    pineconeApi: inHeader('Pinecone', 'api-key'),
    pipedriveApi: { displayName: 'Pipedrive', field: 'apiToken', place: { query: 'api_token' } },
    qdrantApi: inHeader('Qdrant', 'api-key', 'apiKey', ['qdrantUrl']),
    sendGridApi: bearer('SendGrid'),
    serpApi: { displayName: 'SerpApi', field: 'apiKey', place: { query: 'api_key' } },
    shopifyAccessTokenApi: inHeader('Shopify', 'x-shopify-access-token', 'accessToken', [
      'shopSubdomain',
      'appSecretKey',
    ]),
    stripeApi: bearer('Stripe', 'secretKey', ['signatureSecret']),
    whatsAppApi: bearer('WhatsApp', 'accessToken', ['businessAccountId']),
    xAiApi: bearer('xAI', 'apiKey', ['url']),
  } satisfies Record<string, Service>),
);
