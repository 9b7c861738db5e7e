<?xml version="1.0" encoding="UTF-8"?>
<!-- The workflows that can be started, by name. -->
<workflows>
  <workflow name="leave" type="resource" location="leave.xml"/>
</workflows>
