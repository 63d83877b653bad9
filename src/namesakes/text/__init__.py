"""Running text: normal forms, sentences, languages and terms."""
