from mark1.figures.perceptron.report_text import report_content as story

__all__ = ["story"]
