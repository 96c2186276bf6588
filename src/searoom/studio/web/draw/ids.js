/** The ids by which a drawing and its boats are known through edits. */

export const newId = () => crypto.randomUUID().slice(-12);
