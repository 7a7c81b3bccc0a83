import type { Location } from '../../reports/common';

/** What ranking needs to know of a failure. A live run and a recorded benchmark case both fill it. */
export interface CaseFile {
  failingTests: FailingTest[];
  candidates: Candidate[];
}

export interface FailingTest {
  /** Its full name, as the test runner gives it. */
  name: string;
  source: string;
  /** Where `source` stands. */
  location: Location;
  /** The exception's type and message. */
  message: string;
  /** Innermost first. Frames of libraries and of the test framework may be among them. */
  stack: StackFrame[];
}

export interface StackFrame {
  /** Its path, or as much of the path's end as is known. */
  file: string;
  line: number;
  /** The function's own name, with no class. */
  name: string;
}

/** A function that a failing test reached. */
export interface Candidate {
  /** Unique within the case. */
  id: string;
  /** As a person would say it: `Cart.total`, `parse`, `parse.flush`. */
  name: string;
  /** The dotted name of the class or module that holds it: `shop.cart.Cart`. */
  container: string;
  /** The container, the function's own name and its parameters: `shop.cart.Cart.total(self, tax)`. */
  signature: string;
  location: Location;
  /** The whole lines of `location`. */
  source: string;
  doc: string;
  /** From 0 to 1: high when the failing tests reach it and few passing ones do. */
  ochiai: number;
}
