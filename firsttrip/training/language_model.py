"""A seq2seq or causal model of the `transformers` library, which continues prompts."""

from collections.abc import Sequence

from transformers import AutoConfig, AutoTokenizer, GenerationConfig, TFAutoModelForCausalLM, TFAutoModelForSeq2SeqLM

from firsttrip.training.loading import loading


class LanguageModel:
    def __init__(self, base: str, new_tokens: int) -> None:
        with loading(base, "Check the name. If TensorFlow cannot run the model, serve it and give --address."):
            self._is_causal = not AutoConfig.from_pretrained(base).is_encoder_decoder
            self._model = (TFAutoModelForCausalLM if self._is_causal else TFAutoModelForSeq2SeqLM).from_pretrained(base)
            # A causal model goes on from the last token, which therefore cannot be padding.
            side = "left" if self._is_causal else "right"
            self._tokenizer = AutoTokenizer.from_pretrained(base, padding_side=side, truncation_side="left")
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        config = self._model.config
        self._longest = getattr(config, "max_position_embeddings", 2048) - new_tokens
        # Not the model's own settings, which may ask for sampling, beams or a summary's length.
        self._model.generation_config = GenerationConfig(
            max_new_tokens=new_tokens,
            pad_token_id=self._tokenizer.pad_token_id,
            eos_token_id=config.eos_token_id,
            decoder_start_token_id=config.decoder_start_token_id,
        )

    @property
    def parameters(self) -> int:
        return int(self._model.num_parameters())

    def complete(self, prompts: Sequence[str]) -> list[str]:
        """Decode greedily."""
        is_chat = bool(self._tokenizer.chat_template)
        batch = self._tokenizer(
            [self._as_chat(prompt) if is_chat else prompt for prompt in prompts],
            add_special_tokens=not is_chat,
            padding=True,
            truncation=True,
            max_length=self._longest,
            return_tensors="tf",
        )
        ids = self._model.generate(batch["input_ids"], attention_mask=batch["attention_mask"]).numpy()
        first_new = batch["input_ids"].shape[1] if self._is_causal else 0
        return self._tokenizer.batch_decode(ids[:, first_new:], skip_special_tokens=True)

    def _as_chat(self, prompt: str) -> str:
        turn = {"role": "user", "content": prompt}
        return self._tokenizer.apply_chat_template([turn], tokenize=False, add_generation_prompt=True)
