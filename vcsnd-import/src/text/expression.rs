//! Arithmetic and conditions, as trees.

use super::words::Word;

/// No real expression is this long, and the limit bounds the depth of every tree.
const MAX_WORDS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Either,
    Both,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// With its precedence: a higher one binds more tightly.
    fn spelled(sign: &str) -> Option<(Operator, u8)> {
        Some(match sign {
            "||" => (Operator::Either, 1),
            "&&" => (Operator::Both, 2),
            "=" | "==" => (Operator::Equal, 3),
            "<>" | "!=" => (Operator::Unequal, 3),
            "<" => (Operator::Less, 3),
            "<=" => (Operator::AtMost, 3),
            ">" => (Operator::Greater, 3),
            ">=" => (Operator::AtLeast, 3),
            "|" => (Operator::Or, 4),
            "^" => (Operator::Xor, 5),
            "&" => (Operator::And, 6),
            "<<" => (Operator::ShiftLeft, 7),
            ">>" => (Operator::ShiftRight, 7),
            "+" => (Operator::Add, 8),
            "-" => (Operator::Subtract, 8),
            "*" | "**" => (Operator::Multiply, 9),
            "/" | "//" => (Operator::Divide, 9),
            "%" => (Operator::Remainder, 9),
            _ => return None,
        })
    }

    /// `None` for an overflow or a division by 0.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Operator::Either => Some((left != 0 || right != 0).into()),
            Operator::Both => Some((left != 0 && right != 0).into()),
            Operator::Equal => Some((left == right).into()),
            Operator::Unequal => Some((left != right).into()),
            Operator::Less => Some((left < right).into()),
            Operator::AtMost => Some((left <= right).into()),
            Operator::Greater => Some((left > right).into()),
            Operator::AtLeast => Some((left >= right).into()),
            Operator::Or => Some(left | right),
            Operator::Xor => Some(left ^ right),
            Operator::And => Some(left & right),
            Operator::ShiftLeft => left.checked_shl(right.try_into().ok()?),
            Operator::ShiftRight => left.checked_shr(right.try_into().ok()?),
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => left.checked_rem(right),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Expression<'a> {
    /// A number, a name, or `*` for the assembler's present address.
    Word(Word<'a>),
    /// An operand that a prefix implies, such as the 0 of `-x`.
    Number(i64),
    /// `table[index]`
    Index(Word<'a>, Box<Expression<'a>>),
    /// `variable{bit}`
    Bit(Word<'a>, Box<Expression<'a>>),
    /// `function(arguments)`, with its first argument's first word.
    Call(Word<'a>, Option<Word<'a>>),
    Binary(Operator, Box<[Expression<'a>; 2]>),
}

impl<'a> Expression<'a> {
    /// The longest expression that `words` start with, and the words after it.
    pub fn parse<'w>(words: &'w [Word<'a>]) -> Option<(Expression<'a>, &'w [Word<'a>])> {
        let window = &words[..words.len().min(MAX_WORDS)];
        let mut parser = Parser { rest: window };
        let expression = parser.above(0)?;
        let used = window.len() - parser.rest.len();
        (used < MAX_WORDS).then_some((expression, &words[used..]))
    }

    /// The expression that is all of `words`.
    pub fn whole(words: &[Word<'a>]) -> Option<Expression<'a>> {
        Expression::parse(words).filter(|(_, rest)| rest.is_empty()).map(|(expression, _)| expression)
    }

    fn binary(operator: Operator, left: Expression<'a>, right: Expression<'a>) -> Expression<'a> {
        Expression::Binary(operator, Box::new([left, right]))
    }
}

struct Parser<'w, 'a> {
    rest: &'w [Word<'a>],
}

impl<'a> Parser<'_, 'a> {
    fn eat(&mut self, sign: &str) -> Option<()> {
        self.rest = self.rest.split_first().filter(|(first, _)| first.text == sign)?.1;
        Some(())
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn above(&mut self, floor: u8) -> Option<Expression<'a>> {
        let mut left = self.operand()?;
        while let Some((operator, precedence)) = self.rest.first().and_then(|word| Operator::spelled(word.text))
            && precedence > floor
        {
            self.rest = &self.rest[1..];
            left = Expression::binary(operator, left, self.above(precedence)?);
        }
        Some(left)
    }

    fn closed_by(&mut self, sign: &str) -> Option<Expression<'a>> {
        let inside = self.above(0)?;
        self.eat(sign).map(|()| inside)
    }

    fn operand(&mut self) -> Option<Expression<'a>> {
        use Expression::Number;
        let word = *self.rest.split_off_first()?;
        Some(match word.text {
            "(" => self.closed_by(")")?,
            "[" => self.closed_by("]")?,
            "#" | "+" => self.operand()?,
            "-" => Expression::binary(Operator::Subtract, Number(0), self.operand()?),
            "~" => Expression::binary(Operator::Xor, self.operand()?, Number(-1)),
            "!" => Expression::binary(Operator::Equal, self.operand()?, Number(0)),
            "<" => Expression::binary(Operator::And, self.operand()?, Number(255)),
            ">" => Expression::binary(Operator::ShiftRight, self.operand()?, Number(8)),
            "*" => Expression::Word(word),
            _ if word.is_sign() => return None,
            _ if self.eat("[").is_some() => Expression::Index(word, Box::new(self.closed_by("]")?)),
            _ if self.eat("{").is_some() => Expression::Bit(word, Box::new(self.closed_by("}")?)),
            _ if self.eat("(").is_some() => {
                let (arguments, rest) = self.rest.split_at(self.rest.iter().position(|word| word.is(")"))?);
                self.rest = &rest[1..];
                Expression::Call(word, arguments.first().copied())
            }
            _ => Expression::Word(word),
        })
    }
}
