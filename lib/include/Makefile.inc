osflowincludedir = $(includedir)/osflow
osflowinclude_HEADERS = \
	lib/include/osflow/approval.h \
	lib/include/osflow/base.h \
	lib/include/osflow/call.h \
	lib/include/osflow/configuration.h \
	lib/include/osflow/credential.h \
	lib/include/osflow/definition.h \
	lib/include/osflow/diagram.h \
	lib/include/osflow/delegation.h \
	lib/include/osflow/deployment.h \
	lib/include/osflow/handler.h \
	lib/include/osflow/history.h \
	lib/include/osflow/identity.h \
	lib/include/osflow/instance.h \
	lib/include/osflow/job.h \
	lib/include/osflow/interceptor.h \
	lib/include/osflow/listener.h \
	lib/include/osflow/osflow.h \
	lib/include/osflow/task.h \
	lib/include/osflow/query.h \
	lib/include/osflow/transfer.h \
	lib/include/osflow/value.h \
	lib/include/osflow/variable_type.h \
	lib/include/osflow/workflow.h

osflowsysincludedir = $(includedir)/osflow/sys
osflowsysinclude_HEADERS = \
	lib/include/osflow/sys/factory.h \
	lib/include/osflow/sys/plugin.h \
	lib/include/osflow/sys/properties.h \
	lib/include/osflow/sys/pvm.h \
	lib/include/osflow/sys/record.h \
	lib/include/osflow/sys/search.h \
	lib/include/osflow/sys/store.h \
	lib/include/osflow/sys/support.h
