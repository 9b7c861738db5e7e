/* osflow: an embeddable workflow engine. This header is all that an application includes. */
#ifndef OSFLOW_OSFLOW_H
#define OSFLOW_OSFLOW_H

#include <osflow/approval.h>
#include <osflow/base.h>
#include <osflow/call.h>
#include <osflow/configuration.h>
#include <osflow/credential.h>
#include <osflow/definition.h>
#include <osflow/delegation.h>
#include <osflow/deployment.h>
#include <osflow/diagram.h>
#include <osflow/handler.h>
#include <osflow/history.h>
#include <osflow/identity.h>
#include <osflow/instance.h>
#include <osflow/interceptor.h>
#include <osflow/job.h>
#include <osflow/listener.h>
#include <osflow/query.h>
#include <osflow/task.h>
#include <osflow/transfer.h>
#include <osflow/value.h>
#include <osflow/variable_type.h>
#include <osflow/workflow.h>

#endif
