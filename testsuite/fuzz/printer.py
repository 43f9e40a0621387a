"""Writes the expressions and assignments of a shape in C."""

import ast

PRELUDE = """\
#include <stddef.h>
#include "kernel.h"
#ifndef NAME
#define NAME(name) name
#endif
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define magnitude(a) ((a) < 0 ? -(a) : (a))
#define abs(a) magnitude(a)
#define product(T, a, b, c, d) \\
  (__builtin_complex((T)(a), (T)(b)) * __builtin_complex((T)(c), (T)(d)))
#define real_part(...) (__real__ product(double, __VA_ARGS__))
#define real_partf(...) (__real__ product(float, __VA_ARGS__))
#define imaginary_part(...) (__imag__ product(double, __VA_ARGS__))
#define imaginary_partf(...) (__imag__ product(float, __VA_ARGS__))
#define halve(a) ((a) >> 1)
#define whole(a) ((a) > -99999.0F && (a) < 99999.0F ? (int)(a) : 0)
"""
OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "/", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "&&", ast.Or: "||", ast.Not: "!", ast.USub: "-", ast.Invert: "~",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"}
CASTS = {"u8": "(unsigned char)", "i16": "(short)", "u32": "(unsigned)", "f32": "(float)",
         "f64": "(double)", "i32": "(int)", "i8": "(signed char)",
         "u16": "(unsigned short)"}


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indent(lines), "}"]


class Printer:
    """Expressions in C.  SPELLING renames variables and functions."""

    def __init__(self, spelling: dict[str, str]) -> None:
        self.spelling = CASTS | spelling

    def spell(self, name: str) -> str:
        return self.spelling.get(name, name)

    def reference(self, node: ast.Subscript) -> str:
        raise NotImplementedError

    def operand(self, node: ast.expr) -> str:
        simple = isinstance(node, (ast.Name, ast.Constant, ast.Subscript, ast.Call))
        return self.text(node) if simple else f"({self.text(node)})"

    def text(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self.spell(name)
            case ast.Subscript():
                return self.reference(node)
            case ast.Constant(float(value)):
                return f"{value}F"
            case ast.UnaryOp(sign, operand):
                return f"{OPERATORS[type(sign)]}{self.operand(operand)}"
            case ast.Compare(left, [ast.In()], [ast.Tuple(constants)]):
                return " || ".join(f"{self.operand(left)} == {self.text(c)}" for c in constants)
            case ast.BoolOp(junction, terms):
                return f" {OPERATORS[type(junction)]} ".join(map(self.operand, terms))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return f"{self.operand(left)} {OPERATORS[type(operator)]} {self.operand(right)}"
            case ast.IfExp(test, then, otherwise):
                return f"{self.text(test)} ? {self.operand(then)} : {self.operand(otherwise)}"
            case ast.Call(function, arguments):
                return f"{self.text(function)}({', '.join(map(self.text, arguments))})"
        return ast.unparse(node)

    def assignment(self, node: ast.stmt) -> str:
        if isinstance(node, ast.AugAssign):
            return f"{self.text(node.target)} {OPERATORS[type(node.op)]}= {self.text(node.value)};"
        assert isinstance(node, ast.Assign)
        return f"{self.text(node.targets[0])} = {self.text(node.value)};"
