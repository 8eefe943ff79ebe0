package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.model.Names;

/** Creates a topic. What is left out comes from the template. */
public record NewTopic(String name, @JsonUnwrapped TopicChange values) {
    public String checkedName() {
        return BadField.blame("name", () -> Names.checkTopic(name));
    }
}
