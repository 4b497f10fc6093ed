// Reading FEN and SAN, and putting them into words. The rules themselves stay on the server.

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
export const FILES = [..."abcdefgh"];
export const SQUARES = [..."87654321"].flatMap((rank) => FILES.map((file) => file + rank));
export const KINDS = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

export const isWhite = (piece) => piece < "a";
export const nameOf = (piece) =>
  `${isWhite(piece) ? "white" : "black"} ${KINDS[piece.toLowerCase()]}`;
export const codeOf = (piece) => (isWhite(piece) ? "w" : "b") + piece.toLowerCase();
export const squaresOf = (uci) => (uci ? [uci.slice(0, 2), uci.slice(2, 4)] : []);
export const isWhitesTurn = (fen) => fen.split(" ")[1] !== "b";

/** The column and row, from a8. */
export const cellOf = (square) => [FILES.indexOf(square[0]), 8 - square[1]];

export function piecesOf(fen) {
  const cells = [
    ...fen
      .split(" ")[0]
      .replace(/\d/g, (run) => ".".repeat(run))
      .replaceAll("/", ""),
  ];
  return new Map(
    SQUARES.map((square, at) => [square, cells[at]]).filter(([, piece]) => piece && piece !== "."),
  );
}

export function placementOf(pieces) {
  const ranks = SQUARES.map((square) => pieces.get(square) ?? ".")
    .join("")
    .match(/.{8}/g);
  return ranks.join("/").replace(/\.+/g, (run) => run.length);
}

/** The move number and side of a ply, counted from 1. */
export function turnOf(startFen, ply) {
  const half = ply - 1 + (isWhitesTurn(startFen) ? 0 : 1);
  return { number: Number(startFen.split(" ")[5] ?? 1) + (half >> 1), isWhite: half % 2 === 0 };
}

export function numbered(startFen, ply, san) {
  const turn = turnOf(startFen, ply);
  return `${turn.number}${turn.isWhite ? "." : "…"} ${san}`;
}

/** `uci` adds the square that the piece leaves, for someone who has to make the move. */
export function inWords(san, uci) {
  const ending = san.endsWith("#") ? ", checkmate" : san.endsWith("+") ? ", check" : "";
  if (san.startsWith("O-O"))
    return `castles ${san.startsWith("O-O-O") ? "queenside" : "kingside"}${ending}`;
  const [, kind = "p", from, takes, to, promotion] = san.match(
    /([KQRBN])?([a-h]?\d?)(x)?([a-h]\d)=?([QRBN])?/,
  );
  const origin = uci ? `from ${uci.slice(0, 2)}` : from;
  const words = [KINDS[kind.toLowerCase()], origin, takes ? "takes" : "to", to]
    .filter(Boolean)
    .join(" ");
  return words + (promotion ? `, promotes to a ${KINDS[promotion.toLowerCase()]}` : "") + ending;
}

export function duration(seconds) {
  if (seconds == null) return "";
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 9.95 ? 1 : 0)}s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const score = (result) =>
  result && result !== "*" ? result.replaceAll("1/2", "½").replace("-", "–") : "";

export const known = (tag) => (tag && !/^[?.-]+$/.test(tag) ? tag : "");

export const playersOf = (tags) => [known(tags?.White) || "White", known(tags?.Black) || "Black"];

export const occasionOf = (tags) =>
  [known(tags?.Event), known(tags?.Round) && `Round ${tags.Round.replace(/^round\s*/i, "")}`]
    .filter(Boolean)
    .join(" · ");
