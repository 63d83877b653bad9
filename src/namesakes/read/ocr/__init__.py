"""OCR of scanned pages and pictures, on this machine, with the networks that the package ships."""

from namesakes.read.ocr.scans import Ocr, Scanned, recognised

__all__ = ["Ocr", "Scanned", "recognised"]
