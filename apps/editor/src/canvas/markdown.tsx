import { Lexer, type MarkedToken, type Token } from 'marked';
import { Fragment, memo, type ReactNode } from 'react';

const LONGEST = 20_000;

function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'heading':
      return <p className={token.depth < 3 ? 'title' : 'subtitle'}>{drawAll(token.tokens)}</p>;
    case 'paragraph':
      return <p>{drawAll(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case 'list': {
      const items = token.items.map((item, index) => <li key={index}>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
    }
    case 'strong':
      return <strong>{drawAll(token.tokens)}</strong>;
    case 'em':
      return <em>{drawAll(token.tokens)}</em>;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      if (!/^(https?:|mailto:)/i.test(token.href)) return token.text;
      return (
        <a href={token.href} target="_blank" rel="noopener noreferrer" className="nodrag">
          {drawAll(token.tokens)}
        </a>
      );
    case 'text':
      return token.tokens ? drawAll(token.tokens) : token.text;
    case 'image':
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
      return null;
    default:
      return token.raw;
  }
}

function drawAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{draw(token as MarkedToken)}</Fragment>);
}

/** Draws elements from the tokens, so HTML in the text stays text, and no image is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return drawAll(new Lexer({ gfm: true, breaks: true }).lex(text.slice(0, LONGEST)));
});
